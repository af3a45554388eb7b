// What build/main.js provides.

declare const WORKER_SOURCE: string;
declare const MANUAL: import("./protocol").ManualPage[];

declare module "engine.wasm" {
  const address: string;
  export default address;
}

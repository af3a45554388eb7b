import js from "@eslint/js";

export default [
  js.configs.recommended,
  // The type checker finds undefined names, and knows which the page's scripts share.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
  { files: ["src/render/page/script/*.js"], languageOptions: { sourceType: "script" } },
];

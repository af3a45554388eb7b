import { element } from "./dom";
import { Halt, compiled } from "./engine";
import { offerExamples } from "./examples";
import { offerFiles } from "./files";
import { offerManual } from "./manual";
import { Navigation } from "./navigation";
import { offerSharing } from "./share";
import { Views } from "./views";
import { Workbench } from "./workbench";

try {
  await compiled;
  const bench = new Workbench();
  const catalogue = await bench.engine.ask("catalogue", { seconds: 60 });
  if (catalogue instanceof Halt) throw new Error(catalogue.reason);
  document.body.insertAdjacentHTML("afterbegin", catalogue.artwork);

  const views = new Views(bench);
  const navigation = new Navigation(bench, views, catalogue.examples);
  offerExamples(catalogue.examples, navigation);
  offerManual(bench, navigation);
  offerFiles(bench, views.reports, navigation);
  offerSharing(bench, catalogue.examples);
  await navigation.arrive();
  element("loading").remove();
} catch (error) {
  element("loading").textContent = `Patter couldn’t start. Reload the page, or try a newer browser. (${error})`;
}

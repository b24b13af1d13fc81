import type { Comparison } from "../../align/compare.js";
import { diskCaption, mapCaption } from "../drawing/captions.js";
import { marksOf } from "../drawing/marks.js";
import type { Found, Summary } from "../server/answers.js";
import { type Address, readAddress, writeAddress } from "./address.js";
import { getJson, type Loaded, loadEmbedding } from "./api.js";
import { byId, element, showProblem } from "./dom.js";
import { showChanges, showResults } from "./panels.js";
import { Picture } from "./picture.js";
import { startSearchBox } from "./search-box.js";
import { umapOf } from "./umap-run.js";
import { DiskViewport, MapViewport } from "./views.js";

const [embeddingMenu, layoutMenu] = [byId<HTMLSelectElement>("embedding"), byId<HTMLSelectElement>("layout")];
const changes = byId<HTMLDetailsElement>("changes");
let summaries: Summary[] = [];
let address: Address;
let drawn: Loaded | undefined;
let turn = 0;
let viewTimer = 0;

const search = (query: string) => go({ query });
const picture = new Picture(
  (row) => search(picture.scene.words[row]),
  () => {
    // Browsers limit how often the address may change.
    clearTimeout(viewTimer);
    viewTimer = window.setTimeout(
      () => writeAddress(Object.assign(address, { view: picture.viewport?.view }), false),
      150,
    );
  },
);

function showLayout(): void {
  const { viewport } = picture;
  if (!drawn) return;
  let caption = diskCaption(drawn.dim);
  if (viewport instanceof MapViewport) {
    const umap = address.layout === "umap" ? umapOf(drawn, showLayout) : undefined;
    viewport.layout = umap?.layout ?? new Float32Array(drawn.layout);
    caption = mapCaption(umap?.layout ? "umap" : "pca", viewport.layout.length / 2, drawn.size);
    if (umap && umap.share < 1) caption += ` UMAP is ${Math.floor(100 * umap.share)}% done…`;
  }
  byId("caption").textContent = drawn.hasAdded ? `${caption} Added words are orange.` : caption;
  picture.redraw();
}

async function show(): Promise<void> {
  const own = ++turn;
  const { query, embedding, layout, view, showsChanges } = address;
  clearTimeout(viewTimer);
  byId<HTMLInputElement>("query").value = query;
  embeddingMenu.selectedIndex = embedding;
  layoutMenu.value = layout;
  layoutMenu.hidden = summaries[embedding].isHyperbolic;
  changes.open = showsChanges;
  const [loaded, results] = await Promise.all([
    loadEmbedding(summaries[embedding], embedding),
    query ? getJson<Found[]>("search", query) : [],
  ]);
  if (own !== turn) return;
  if (loaded !== drawn)
    picture.viewport = loaded.isHyperbolic
      ? new DiskViewport(loaded)
      : new MapViewport(new Float32Array(loaded.layout));
  drawn = loaded;
  const found = results[embedding];
  picture.scene = {
    ...loaded,
    marks: marksOf(found?.own?.row, found?.neighbors.map(({ row }) => row) ?? [], loaded.edges),
  };
  showProblem();
  showResults(query, results, summaries, loaded, search);
  showLayout();
  if (view && picture.viewport) picture.viewport.view = view;
  else if (!found?.problem) picture.travel([...picture.scene.marks.keys()]);
}

function go(change: Partial<Address>): void {
  address = { ...address, view: undefined, ...change };
  writeAddress(address, true);
  show().catch(showProblem);
}

function follow(): void {
  address = readAddress(summaries.length);
  show().catch(showProblem);
}

async function start(): Promise<void> {
  summaries = await getJson<Summary[]>("embeddings");
  document.title = `${summaries.map(({ name }) => name).join(", ")} - umekomi`;
  embeddingMenu.append(...summaries.map(({ name }) => element("option", {}, name)));
  embeddingMenu.hidden = summaries.length < 2;
  changes.hidden = summaries.length < 2;
  document.querySelector("aside")?.classList.toggle("wide", summaries.length > 1);
  embeddingMenu.addEventListener("change", () => go({ embedding: embeddingMenu.selectedIndex }));
  layoutMenu.addEventListener("change", () => go({ layout: layoutMenu.value as Address["layout"] }));
  byId("reset").addEventListener("click", () => picture.travel([]));
  changes.addEventListener("toggle", () => {
    writeAddress(Object.assign(address, { showsChanges: changes.open }), false);
    if (!changes.open || byId("changed").childElementCount > 0) return;
    byId("changed").textContent = "Comparing the first two embeddings…";
    getJson<Comparison>("changes").then(
      (comparison) => showChanges(comparison, search),
      (error) => byId("changed").replaceChildren(element("p", { className: "problem" }, error.message)),
    );
  });
  addEventListener("popstate", follow);
  follow();
  startSearchBox((typed) => getJson(`${address.embedding}/complete`, typed), search);
}

start().catch(showProblem);

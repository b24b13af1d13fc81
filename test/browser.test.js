import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, preview } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Embedding, expand, explore, hierarchy, save } from "../dist/index.js";
import { chromiumPath, launchChromium } from "./chromium.js";
import { firstWords, linearView, randomDag, randomEmbedding, renamed, scratch } from "./support.js";

if (!chromiumPath) process.stderr.write("The browser tests were skipped, because no Chromium is on PATH.\n");

const NAMES = ["king", "man", "woman", "スマホ", "スマート", '<script>alert("&")</script>'];
const words = renamed(randomEmbedding(400, 12), (word, row) => NAMES[row] ?? word);
const names = (neighbors) => neighbors.map(({ word }) => word);

describe.skipIf(!chromiumPath)("in Chromium", () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  /** Fails the test on any error in the page, and on any request to another host. */
  async function visit(url) {
    const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, reducedMotion: "reduce" });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message)).on("dialog", () => faults.push("a dialog opened"));
    page.on(
      "request",
      (request) =>
        /^https?:/.test(request.url()) &&
        new URL(request.url()).origin !== new URL(url).origin &&
        faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  }

  async function open(embeddings, hash = "") {
    const { url, close } = await explore(embeddings, { port: 0 });
    onTestFinished(close);
    const page = await visit(url + hash);
    await page.locator("#results > *").first().waitFor();
    return page;
  }

  const listed = (page, column = 0) =>
    expect.poll(() =>
      page
        .locator("#results section")
        .nth(column)
        .locator("ol")
        .last()
        .locator("button > span:first-child")
        .allTextContents(),
    );
  const viewOf = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("view")?.split("_").map(Number);

  test("search with completion, arithmetic and history work from the keyboard", async () => {
    const page = await open(words);
    await page.keyboard.type("KI");
    await page.getByRole("option", { name: "king" }).waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await listed(page).toEqual(names(words.similar("king", { top: 15 })));
    await page.keyboard.type(" - man + woman\n");
    await listed(page).toEqual(names(words.analogy("king - man + woman", { top: 15 })));
    await page.goBack();
    await page.reload();
    await listed(page).toEqual(names(words.similar("king", { top: 15 })));
    await page.keyboard.type("g\n");
    await page.getByText('"kingg" is not in the vocabulary').waitFor();
  });

  test("an input method gets completions while it composes, and its Enter does not search", async () => {
    const page = await open(words);
    const session = await page.context().newCDPSession(page);
    await session.send("Input.imeSetComposition", { text: "すま", selectionStart: 2, selectionEnd: 2 });
    await expect.poll(() => page.locator("#completions > *").allTextContents()).toEqual(["スマホ", "スマート"]);
    await page.locator("#query").dispatchEvent("keydown", { key: "Enter", isComposing: true });
    expect(page.url()).not.toContain("q=");
    await page.getByRole("option", { name: "スマホ" }).click();
    await listed(page).toEqual(names(words.similar("スマホ", { top: 15 })));
  });

  test("markup in a word stays text", async () => {
    const page = await open(words, `#${new URLSearchParams({ q: NAMES[5] })}`);
    expect(await page.locator("h2").textContent()).toBe(NAMES[5]);
  });

  test("the map zooms, keeps its view in the address, and turns into UMAP", async () => {
    const page = await open(words);
    await expect.poll(() => viewOf(page)).toEqual([0, 0, 1]);
    await page.locator("#picture").press("+");
    await expect.poll(() => viewOf(page)).toEqual([0, 0, 1.5]);
    await page.locator("#layout").selectOption("umap");
    await expect.poll(() => page.locator("#caption").textContent()).toBe("UMAP of 400 words.");
  });

  test("a drag moves the disk by its hyperbolic length, and a click centres a node", async () => {
    const { embedding } = await hierarchy(randomDag(200), { dim: 2 });
    const page = await open(embedding, "#q=n150");
    await expect.poll(() => viewOf(page)?.[0]).toBeCloseTo(embedding.depth("n150"), 6);
    const { x, y, width, height } = await page.locator("#picture").boundingBox();
    const [middleX, middleY, radius] = [Math.round(x + width / 2), Math.round(y + height / 2), height / 2 - 30];
    const start = viewOf(page);
    await page.mouse.move(middleX, middleY);
    await page.mouse.down();
    await page.mouse.move(middleX + 120, middleY, { steps: 4 });
    await page.mouse.up();
    await expect.poll(() => viewOf(page)).not.toEqual(start);
    const [r, angle] = viewOf(page);
    const moved = Math.acosh(
      Math.cosh(r - start[0]) + 2 * Math.sinh(r) * Math.sinh(start[0]) * Math.sin((angle - start[1]) / 2) ** 2,
    );
    expect(moved).toBeCloseTo(2 * Math.atanh(120 / radius), 1);
    await page.mouse.click(middleX + 120, middleY);
    await expect.poll(() => viewOf(page)?.[0]).toBeCloseTo(embedding.depth("n150"), 6);
  });

  test("two embeddings stand side by side, with the changed words and the added ones marked", async () => {
    const drifted = Embedding.from(words.words.map((word) => [word, words.vector(word === "woman" ? "w300" : word)]));
    const { embedding } = await expand(firstWords(drifted, 350), linearView(words, 12, 3), { names: ["news"] });
    const page = await open([words, embedding], "#q=w399");
    expect(await page.locator("h2").nth(1).textContent()).toMatch(/^w399from news, confidence [01]\.\d\d$/);
    await page.getByText("Words that changed most").click();
    await page.locator("#changed button").first().click();
    await listed(page).toEqual(names(words.similar("woman", { top: 15 })));
    await expect
      .poll(() => page.locator("#results section").nth(1).locator("button").first().textContent())
      .toBe("w3001.000");
  });

  test("umekomi/browser bundles with Vite as it is, and answers as Node does, isolated or not", async () => {
    const { folder, file } = scratch();
    for (const name of ["node_modules", "public"]) mkdirSync(file(name));
    symlinkSync(join(import.meta.dirname, ".."), file("node_modules/umekomi"));
    const large = renamed(randomEmbedding(12000, 100), (word) => `語${word}`);
    await save(large, file("public/vectors.safetensors"));
    await save(words, file("words.bin"));
    file("public/packed", gzipSync(readFileSync(file("words.bin"))));
    file("index.html", '<script type="module" src="./main.js"></script>');
    file(
      "main.js",
      `import { load } from "umekomi/browser";
       window.answers = (async () => {
         const [large, small] = [await load("vectors.safetensors"), await load("packed")];
         const batch = await large.similarBatch(large.words.slice(0, 4000));
         return [batch[3999], ...[1, 2, 3].map(() => large.similar("語w5")), small.analogy("スマホ - man")];
       })();`,
    );
    await build({ root: folder, logLevel: "silent" });
    const expected = [large.similar("語w3999"), ...Array(3).fill(large.similar("語w5")), words.analogy("スマホ - man")];
    for (const headers of [
      {},
      { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" },
    ]) {
      const server = await preview({
        root: folder,
        logLevel: "silent",
        preview: { host: "127.0.0.1", port: 0, headers },
      });
      onTestFinished(() => server.close());
      const page = await visit(server.resolvedUrls.local[0]);
      let workers = 0;
      page.on("worker", () => workers++);
      expect(await page.evaluate("window.answers")).toEqual(expected);
      expect(workers > 0).toBe(await page.evaluate("crossOriginIsolated && navigator.hardwareConcurrency > 1"));
    }
  });
});

// The explorer's speed in Chromium: node bench/explorer.js VECTORS HIERARCHY
import { explore, load } from "../dist/index.js";
import { launchChromium } from "../test/chromium.js";

const [vectors, tree] = process.argv.slice(2);
const browser = await launchChromium();

async function open(path) {
  const embedding = await load(path);
  const preparing = performance.now();
  const server = await explore(embedding, { port: 0 });
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const start = performance.now();
  await page.goto(server.url);
  await page.locator("#results > *").waitFor();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  const [prepared, shown] = [start - preparing, performance.now() - start].map(Math.round);
  console.log(
    `${embedding.size} x ${embedding.dim}: the server prepares for ${prepared} ms, and the page is drawn in ${shown} ms.`,
  );
  return { embedding, page, server };
}

/** From Enter to the list on the screen, inside the page. */
function timeSearch(word) {
  const input = document.getElementById("query");
  input.value = word;
  const start = performance.now();
  input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  return new Promise((resolve) =>
    new MutationObserver(() => resolve(performance.now() - start)).observe(document.getElementById("results"), {
      childList: true,
    }),
  );
}

/** Moves the view in every frame for three seconds. */
async function countFrames() {
  const canvas = document.getElementById("picture");
  const start = performance.now();
  let frames = 0;
  for (; performance.now() - start < 3000; frames++) {
    canvas.dispatchEvent(
      new KeyboardEvent("keydown", { key: ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"][(frames >> 2) % 4] }),
    );
    await new Promise(requestAnimationFrame);
  }
  return frames / 3;
}

for (const path of [vectors, tree]) {
  const { embedding, page, server } = await open(path);
  const [times, rates] = [[], [await page.evaluate(countFrames)]];
  for (let index = 1; index <= 9; index++) {
    times.push(await page.evaluate(timeSearch, embedding.words[Math.floor((index * embedding.size) / 10)]));
    await page.waitForTimeout(700);
    if (index % 4 === 0) rates.push(await page.evaluate(countFrames));
  }
  console.log(
    `Searches: ${times.map(Math.round).join(", ")} ms. Frames a second, whole and at two words: ${rates.map(Math.round).join(", ")}.`,
  );
  await page.close();
  await server.close();
}
await browser.close();

import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { explore, save } from "../dist/index.js";
import { randomEmbedding, scratch, umekomi } from "./support.js";

async function serve() {
  const { url, close } = await explore(randomEmbedding(50, 4), { port: 0 });
  onTestFinished(close);
  const { hostname, port } = new URL(url);
  const get = (path, headers) =>
    new Promise((resolve, reject) => {
      const answered = async (response) => resolve([response.statusCode, await text(response)]);
      request({ hostname, port, path, headers }, answered).on("error", reject).end();
    });
  return { hostname, port, get };
}

test("it listens on loopback, and answers only under its own names", async () => {
  const { hostname, port, get } = await serve();
  expect(hostname).toBe("127.0.0.1");
  expect((await get("/", { host: `localhost:${port}` }))[0]).toBe(200);
  for (const host of ["example.test", `127.0.0.1.example.test:${port}`])
    expect(await get("/api/0/words", { host })).toEqual([403, expect.stringMatching(/only as 127/)]);
});

test("it serves nothing but the page and the embeddings", async () => {
  const { get } = await serve();
  for (const path of ["/%2e%2e/index.js", "/../index.js", "/package.json", "/api/1/words"])
    expect((await get(path))[0]).toBeOneOf([400, 404]);
});

test("an unknown word and an oversized request get their messages", async () => {
  const { get } = await serve();
  expect(JSON.parse((await get("/api/search?q=w1x"))[1])[0].problem).toMatch(/"w1x" is not in the vocabulary.*"w1"/);
  for (const length of [2000, 40000])
    expect((await get(`/api/search?q=${"a".repeat(length)}`))[1]).toMatch(/too large/);
});

test("a port in use and an empty embedding get their messages", async () => {
  const [{ port }, { file }] = [await serve(), scratch()];
  await save(randomEmbedding(5, 2), file("small.bin"));
  expect(umekomi(["explore", file("small.bin"), "--port", port])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/in use/),
  });
  expect(umekomi(["explore", file("empty.vec", "0 3\n")])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/no vectors/),
  });
});

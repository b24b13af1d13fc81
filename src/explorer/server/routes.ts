import { readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import { type Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { type Comparison, compare } from "../../align/compare.js";
import { InputError } from "../../errors.js";
import { bytesOf } from "../../runtime/scratch.js";
import { grouped } from "../../wording.js";
import type { Answers } from "./answers.js";

const PAGE = new URL("../page/", import.meta.url);
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".txt": "text/plain",
};
const LONGEST_QUERY = 1000;
/** Any other name may be one that a hostile site has pointed at this machine. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export const TOO_LONG = `The request is too large. A query may have up to ${grouped(LONGEST_QUERY)} characters.`;

function bytes(context: Context, body: Uint8Array, type = "application/octet-stream"): Response {
  return context.body(body as Uint8Array<ArrayBuffer>, 200, { "content-type": type });
}

export function createRoutes(all: readonly Answers[], threads: number | undefined, signal: AbortSignal): Hono {
  const app = new Hono();
  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      contentSecurityPolicy: { defaultSrc: ["'self'"], imgSrc: ["data:"], frameAncestors: ["'none'"] },
    }),
  );
  app.use(async (context, next) => {
    const { req } = context;
    context.header("cache-control", "no-store");
    if (!OWN_HOST.test(req.header("host") ?? ""))
      return context.text("The explorer answers only as 127.0.0.1 or localhost.", 403);
    if (req.path.startsWith("/api/") && req.header("sec-fetch-site") === "cross-site")
      return context.text("The explorer answers only its own page.", 403);
    if ((req.query("q") ?? "").length > LONGEST_QUERY || Number(req.header("content-length")) > 0)
      return context.text(TOO_LONG, 413);
    return next();
  });
  app.onError((error, context) => context.text(error.message, error instanceof InputError ? 400 : 500));
  app.notFound((context) => context.text("There is no such page.", 404));

  // The page's files are listed here, so no path from a request ever reaches the file system.
  for (const name of readdirSync(PAGE)) {
    const body = readFileSync(new URL(name, PAGE));
    app.get(name === "index.html" ? "/" : `/${name}`, (context) =>
      bytes(context, body, `${TYPES[extname(name)]}; charset=utf-8`),
    );
  }

  app.get("/api/embeddings", (context) => context.json(all.map(({ summary }) => summary)));
  app.get("/api/search", (context) => context.json(all.map((answers) => answers.search(context.req.query("q") ?? ""))));
  let comparison: Promise<Comparison> | undefined;
  app.get("/api/changes", async (context) => {
    if (all.length < 2) throw new InputError("Comparing takes two embeddings.", { code: "UNSUPPORTED" });
    comparison ??= compare(all[0].embedding, all[1].embedding, { threads, signal });
    return context.json(await comparison);
  });
  for (const [index, answers] of all.entries()) {
    const { words, metadata } = answers.embedding;
    const none = new Uint32Array();
    app.get(`/api/${index}/words`, (context) => context.json(words));
    app.get(`/api/${index}/layout`, (context) => bytes(context, answers.layout));
    app.get(`/api/${index}/edges`, (context) => bytes(context, bytesOf(metadata.edges ?? none)));
    app.get(`/api/${index}/donors`, (context) => bytes(context, bytesOf(metadata.provenance?.donors ?? none)));
    app.get(`/api/${index}/graph`, async (context) => bytes(context, await answers.graph(threads, signal)));
    app.get(`/api/${index}/complete`, (context) => context.json(answers.complete(context.req.query("q") ?? "")));
  }
  return app;
}

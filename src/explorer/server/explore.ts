import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { Embedding } from "../../embedding/embedding.js";
import { explainSystemError, InputError, OptionError } from "../../errors.js";
import { resolveOptions } from "../../options.js";
import { DEFAULT_PORT, type ExploreOptions, exploreOptions } from "../options.js";
import { Answers } from "./answers.js";

const LOOPBACK = "127.0.0.1";

export interface Explorer {
  readonly url: string;
  close(): Promise<void>;
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, LOOPBACK), "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE")
      throw explainSystemError(error, "listen on", `port ${port}`);
    if (port !== undefined)
      throw new InputError(`Port ${port} is in use. Give another \`port\`, or leave it out to get a free one.`, {
        code: "CANNOT_LISTEN",
        found: port,
      });
    await listen(server, 0);
  }
}

/**
 * Serves a page on this machine that shows the embeddings. The server keeps the process alive until it is closed.
 * @example const { url, close } = await explore([before, after], { names: ["before", "after"] })
 */
export async function explore(
  given: Embedding | readonly Embedding[],
  { names = [], ...options }: ExploreOptions = {},
): Promise<Explorer> {
  const { port, threads } = resolveOptions(exploreOptions, options);
  const embeddings = [given].flat();
  if (embeddings.length === 0) throw new OptionError("Give at least one embedding.", { code: "MISSING_OPTION" });
  const [{ getRequestListener }, { createRoutes, TOO_LONG }] = await Promise.all([
    import("@hono/node-server"),
    import("./routes.js"),
  ]);
  options.signal?.throwIfAborted();
  const closing = new AbortController();
  const all = embeddings.map((embedding, index) => new Answers(embedding, names[index] ?? `embedding ${index + 1}`));
  const server = createServer(
    getRequestListener(createRoutes(all, threads, closing.signal).fetch, { overrideGlobalObjects: false }),
  );
  server.on("clientError", (error: NodeJS.ErrnoException, socket) => {
    const [status, message] =
      error.code === "HPE_HEADER_OVERFLOW"
        ? ["431 Too Large", TOO_LONG]
        : ["400 Bad Request", "That is no HTTP request."];
    socket.end(`HTTP/1.1 ${status}\r\ncontent-type: text/plain\r\nconnection: close\r\n\r\n${message}`);
  });
  await listen(server, port);
  const close = async () => {
    closing.abort();
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  };
  options.signal?.addEventListener("abort", close, { signal: closing.signal });
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, close };
}

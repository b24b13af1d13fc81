import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include:
      mode === "spark" ? ["test/spark/*.test.js"] : ["test/*.test.js", "test/{released,losses,inputs}/*.test.js"],
    setupFiles: ["test/setup.js"],
    testTimeout: 60_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 15_000 } },
    // Tests run the built package as Node loads it, since workers cannot use Vitest's own loader.
    server: { deps: { external: [/\/dist\//] } },
  },
}));

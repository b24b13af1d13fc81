// Modules that scripts/bundle.js makes.

declare module "*?worker&inline" {
  const InlineWorker: new () => Worker;
  export default InlineWorker;
}

declare module "virtual:kernels" {
  /** By file name, in base64. */
  const kernels: Record<string, string>;
  export default kernels;
}

/** In text that is already split, these bytes follow each token and each sentence. UTF-8 never uses them. */
export const TOKEN_END = 0xff;
export const SENTENCE_END = 0xfe;
export const MAX_CHUNK_BYTES = 2 ** 23;

/** UTF-8 text that ends between two words. */
export interface TextChunk {
  readonly bytes: Uint8Array;
  readonly splitAtSpaces: boolean;
}

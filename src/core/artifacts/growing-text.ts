/** Enough pieces to keep the joined blocks few, and few enough for a young-generation collection to free them. */
const PIECES_PER_BLOCK = 256

/** A text that grows by small pieces. With `+=` alone, each piece stays alive and slows every garbage collection. */
export class GrowingText {
  #blocks = ''
  #recent = ''
  #pieces: string[] = []

  add(piece: string): void {
    this.#recent += piece
    if (this.#pieces.push(piece) < PIECES_PER_BLOCK) return
    this.#blocks += this.#pieces.join('')
    this.#recent = ''
    this.#pieces = []
  }

  get value(): string {
    return this.#blocks + this.#recent
  }
}

// A text's Bloom filter has bits set for the runs of 3, 5 and 8 bytes in it. The long runs reach across a space, and
// so tell a rare phrase from its common words. FTS5's trigrams can do that only with positions, at several times the size.
// Filters are stored: when this file changes, a schema step must make every item pending again.

/** Each part of a text has its own filter, because a long text holds most runs somewhere. */
export const PART_BYTES = 4096
/** Each part reaches this far into the next, so that any text of this length lies whole in one of them. */
export const OVERLAP_BYTES = 48

/** Four bits for each byte leave over half of them clear. A short text repeats itself less, and needs some more. */
const filterBytes = (textBytes: number): number => 16 + Math.ceil(textBytes / 2)
const WHOLE_PART_FILTER_BYTES = filterBytes(PART_BYTES)

const MAX_HASHES_A_BYTE = 4
/** Used again by each call, since an import hashes thousands of parts a second. */
const hashBuffer = new Int32Array((PART_BYTES + OVERLAP_BYTES) * MAX_HASHES_A_BYTE)

/** Stirs two numbers into one of 31 bits. */
function mix(first: number, second: number): number {
  const mixed = Math.imul(first ^ Math.imul(second, 0x85ebca6b), 0x9e3779b1)
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 1
}

/** The hashes of a text's runs. The next call overwrites them. */
function hashRuns(bytes: Uint8Array): Int32Array {
  let count = 0
  let lastFour = 0
  let fourBefore = 0
  for (let at = 0; at < bytes.length; at++) {
    fourBefore = (fourBefore << 8) | (lastFour >>> 24)
    lastFour = (lastFour << 8) | (bytes[at] ?? 0)
    if (at >= 2) hashBuffer[count++] = mix(lastFour & 0xffffff, -1)
    // Runs of five find most words, so they get two bits. To make room, only half of the runs of eight get one.
    if (at >= 4) {
      hashBuffer[count++] = mix(lastFour, fourBefore & 0xff)
      hashBuffer[count++] = mix(~lastFour, fourBefore & 0xff)
    }
    const ofEight = mix(lastFour, fourBefore)
    if (at >= 7 && ofEight & 8) hashBuffer[count++] = ofEight
  }
  return hashBuffer.subarray(0, count)
}

/** A hash's top 16 bits choose the byte, and its lowest three the bit. Scaling takes half the time of a remainder. */
const byteOf = (hash: number, size: number): number => Math.imul(hash >>> 15, size) >>> 16

function setBits(filter: Uint8Array, hashes: Int32Array): void {
  for (let index = 0; index < hashes.length; index++) {
    const hash = hashes[index] ?? 0
    const at = byteOf(hash, filter.length)
    filter[at] = (filter[at] ?? 0) | (1 << (hash & 7))
  }
}

/** The filters of a folded text's parts, one after another. All but the last are of one size. */
export function filterOf(folded: string): Uint8Array {
  const bytes = Buffer.from(folded)
  const wholeParts = Math.floor(bytes.length / PART_BYTES)
  const filter = new Uint8Array(wholeParts * WHOLE_PART_FILTER_BYTES + filterBytes(bytes.length % PART_BYTES))
  for (let part = 0; part <= wholeParts; part++) {
    const text = bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES + OVERLAP_BYTES)
    setBits(filter.subarray(part * WHOLE_PART_FILTER_BYTES, (part + 1) * WHOLE_PART_FILTER_BYTES), hashRuns(text))
  }
  return filter
}

function hasBit(filter: Uint8Array, start: number, size: number, hash: number): boolean {
  return ((filter[start + byteOf(hash, size)] ?? 0) & (1 << (hash & 7))) !== 0
}

function somePartHas(filter: Uint8Array, hashes: Int32Array): boolean {
  for (let start = 0; start < filter.length; start += WHOLE_PART_FILTER_BYTES) {
    const size = Math.min(WHOLE_PART_FILTER_BYTES, filter.length - start)
    // From the end, where the long runs are, since they are the likeliest to be missing.
    let left = hashes.length
    while (left > 0 && hasBit(filter, start, size, hashes[left - 1] ?? 0)) left--
    if (left === 0) return true
  }
  return false
}

/** Gives the test of a filter for a folded needle. It passes every text that has the needle, and few others. */
export function filterTest(needle: string): (filter: Uint8Array) => boolean {
  // Half of a surrogate pair has no bytes of its own.
  const bytes = Buffer.from(needle.isWellFormed() ? needle : '')
  const pieces: Int32Array[] = []
  for (let start = 0; start < bytes.length; start += OVERLAP_BYTES) {
    pieces.push(hashRuns(bytes.subarray(start, start + OVERLAP_BYTES)).slice())
  }
  return (filter) => pieces.every((hashes) => somePartHas(filter, hashes))
}

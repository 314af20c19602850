import { type DiffSource, readDiff } from './read-diff.ts'

self.onmessage = ({ data }: MessageEvent<DiffSource>) => self.postMessage(readDiff(data))

export { StreamingMessageParser } from './parser.ts'
export type * from './types.ts'

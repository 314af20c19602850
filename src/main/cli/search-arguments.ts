import type { Command } from 'commander'

export type SearchRequest = Record<never, never>

export function defineSearchCommands(
  _program: Command,
  _cwd: string,
  _choose: (request: SearchRequest, json: boolean) => void,
) {}

import type { Command } from 'commander'

export type WorkstreamRequest = Record<never, never>

export function defineWorkstreamCommands(
  _program: Command,
  _cwd: string,
  _choose: (request: WorkstreamRequest, json: boolean) => void,
) {}

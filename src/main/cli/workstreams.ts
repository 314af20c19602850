import type { Bundle } from '../bundle.ts'
import type { Paths } from '../paths.ts'
import type { WorkstreamRequest } from './workstream-arguments.ts'

export async function workstreams(
  _paths: Paths,
  _bundle: Bundle,
  _request: WorkstreamRequest,
  _json: boolean,
): Promise<number> {
  return 1
}

import type { Paths } from '../paths.ts'
import type { SearchRequest } from './search-arguments.ts'

export async function search(_paths: Paths, _request: SearchRequest, _json: boolean): Promise<number> {
  return 1
}

import { type Command, InvalidArgumentError } from 'commander'
import { KINDS, type Kind, MAX_SEARCH_CHARS, type SearchQuery } from '#core/search/query.ts'
import { resolveTyped } from './typed-path.ts'

/** A few screens. */
const DEFAULT_LIMIT = 50

export interface SearchRequest {
  query: SearchQuery
  limit: number
  offset: number
}

interface Options extends Omit<SearchQuery, 'text' | 'kinds'> {
  kind?: Kind[]
  limit: number
  offset: number
  json?: true
}

function addKinds(typed: string, earlier: Kind[] = []): Kind[] {
  const kinds = typed.split(',').map((word) => KINDS.find((kind) => kind === word.trim().toLowerCase()))
  if (!kinds.every((kind) => kind !== undefined)) throw new InvalidArgumentError(`Choose from: ${KINDS.join(', ')}.`)
  return [...new Set([...earlier, ...kinds])]
}

function wholeNumber(typed: string): number {
  if (!/^\d+$/.test(typed)) throw new InvalidArgumentError('Give a whole number.')
  return Number(typed)
}

export function defineSearchCommands(
  program: Command,
  cwd: string,
  choose: (request: SearchRequest, json: boolean) => void,
): void {
  program
    .command('search <text...>')
    .description('search every session; put -- before a text that starts with a dash')
    .option('--folder <path>', 'only sessions in this folder or below it')
    .option('--agent <type>', 'only this agent’s sessions')
    .option('--session <id>', 'only this session')
    .option('--kind <kinds>', `only these kinds of text: ${KINDS.join(', ')}`, addKinds)
    .option('--limit <count>', 'the most hits to print, or 0 for all', wholeNumber, DEFAULT_LIMIT)
    .option('--offset <count>', 'leave out this many first', wholeNumber, 0)
    .option('--json', 'print JSON')
    .action((words: string[], { folder, agent, session, kind, limit, offset, json }: Options, command: Command) => {
      const text = words.join(' ')
      if (text === '') command.error('error: the text to search for is empty')
      // An unset variable in a script must not widen the search.
      if (folder === '') command.error('error: the folder is empty')
      if (text.length > MAX_SEARCH_CHARS) command.error(`error: the text has more than ${MAX_SEARCH_CHARS} characters`)
      const query = { text, agent, session, kinds: kind, folder: folder && resolveTyped(cwd, folder) }
      choose({ query, limit: limit || Number.POSITIVE_INFINITY, offset }, json ?? false)
    })
}

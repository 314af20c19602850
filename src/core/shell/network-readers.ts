import { flagValues, names, type Options, readOptions } from './options.ts'
import { goAsksProxy, readGo } from './read-only-go.ts'
import { JQ_REACHES_OUT, type Reader, reader } from './read-only-programs.ts'

const GH_QUERIES = new Set(
  Object.entries({
    auth: 'status',
    issue: 'list status view',
    label: 'list',
    pr: 'checks diff list status view',
    release: 'list view',
    repo: 'list view',
    run: 'list view watch',
    search: 'code commits issues prs repos',
    workflow: 'list view',
  }).flatMap(([group, verbs]) => [...names(verbs)].map((verb) => `${group} ${verb}`)),
)
/** `--web` starts a browser, and `--show-token` prints the user's key. Each has a letter too. */
const GH_DOES_MORE = /^(--(web|show-token)\b|-[a-zA-Z]*w)/

const when = (isRead: boolean) => (isRead ? [] : undefined)

const ghApi = reader(
  {
    letters: 'i',
    long: '--include --paginate --silent --slurp',
    valued: '-X --method -H --header -q --jq -t --template -f --raw-field -F --field',
  },
  (options) => when(isGhQuery(options)),
)

function isGhQuery(options: Options): boolean {
  const [endpoint = '', ...others] = options.operands
  const fields = flagValues(options, '-f --raw-field -F --field')
  const methods = flagValues(options, '-X --method')
  // `@` sends a file, and a whole address need not be GitHub's.
  if (others.length > 0 || endpoint.includes('://') || fields.some((field) => field.includes('=@'))) return false
  if (!flagValues(options, '-H --header').every(isPlainHeader)) return false
  if (endpoint === 'graphql') return !fields.some((field) => /mutation/i.test(field))
  // With fields and no method, gh posts.
  return methods.length > 0 ? methods.every((method) => /^get$/i.test(method)) : fields.length === 0
}

/** `@` reads headers from a file, and some servers take the method from a header. */
const isPlainHeader = (header: string) => !/^@|method/i.test(header)

const gh: Reader = (args) => {
  const [group, verb] = args
  if (flagValues(readOptions(args, '-q --jq'), '-q --jq').some((filter) => JQ_REACHES_OUT.test(filter)))
    return undefined
  if (group === 'api') return ghApi(args.slice(1))
  const showsToken = group === 'auth' && args.some((arg) => /^-[a-zA-Z]*t/.test(arg))
  return when(GH_QUERIES.has(`${group} ${verb}`) && !showsToken && !args.some((arg) => GH_DOES_MORE.test(arg)))
}

const curl = reader(
  {
    letters: 'fiILsSv',
    long: '--compressed --fail --head --include --location --show-error --silent',
    valued: '-A -H -m --connect-timeout --header --max-time --retry --user-agent',
  },
  (options) => {
    const areAddresses = options.operands.length > 0 && options.operands.every((url) => /^https?:\/\//i.test(url))
    return when(areAddresses && flagValues(options, '-H --header').every(isPlainHeader))
  },
)

/** A remote's name or a web address. Other forms of address can name a program to run. */
const REMOTE = /^([\w.-]+$|https?:\/\/)/
const lsRemote = reader({ letters: 'htq', long: '--heads --tags --refs --symref --exit-code' }, ({ operands }) =>
  when(REMOTE.test(operands[0] ?? 'origin')),
)

const git: Reader = ([subcommand, ...args]) => {
  if (subcommand === 'ls-remote') return lsRemote(args)
  return when(subcommand === 'remote' && args.length === 2 && args[0] === 'show' && REMOTE.test(args[1] ?? ''))
}

/** Only names in the registry: npm fetches and builds a package that is named by a git address. */
const NPM_NAME = /^(@[\w.-]+\/)?\w[\w.-]*(@[\w.^~-]+)?$/
const npm = reader({ long: '--json' }, ({ operands: [subcommand = '', ...rest] }) =>
  when(/^(view|info|show|search|outdated)$/.test(subcommand) && rest.every((word) => NPM_NAME.test(word))),
)

/** Programs that fetch something and change nothing, here or there. Each returns the files that it reads as well. */
export const NETWORK_READERS: ReadonlyMap<string, Reader> = new Map(
  Object.entries({
    curl,
    gh,
    git,
    go: (args) => (goAsksProxy(args) ? readGo(args) : undefined),
    npm,
  } satisfies Record<string, Reader>),
)

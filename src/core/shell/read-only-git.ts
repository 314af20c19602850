import { hasFlag, type Options } from './options.ts'
import { DIGITS, operands, type Reader, reader, withOneOperand } from './read-only-programs.ts'

const DIFF_LONG = `--stat --numstat --shortstat --name-only --name-status --summary --patch --no-patch --raw --check
  --cached --staged --color --no-color --word-diff --unified --diff-filter --find-renames --no-renames --no-ext-diff
  --ignore-all-space --ignore-space-change --quiet --exit-code --merge-base --relative --no-prefix --minimal --patience
  --histogram --function-context --compact-summary --dirstat --find-copies --color-words --ignore-blank-lines`
const LOG_LONG = `${DIFF_LONG} --oneline --graph --decorate --no-decorate --all --branches --tags --remotes --format
  --pretty --abbrev-commit --date --reverse --merges --no-merges --first-parent --follow --left-right --count
  --since --until --after --before --author --grep --max-count --skip --committer --all-match --invert-grep
  --regexp-ignore-case --extended-regexp --ancestry-path --cherry-pick --topo-order --date-order --no-walk --parents
  --source --abbrev --full-history --simplify-by-decoration --not --no-commit-id --root`

const noOperands = (options: Options) => (options.operands.length === 0 ? [] : undefined)
// With a name and no `--list` or filter, these subcommands create something.
const listing = (options: Options) => (hasFlag(options, `--list -l ${FILTERS}`) ? [] : noOperands(options))
const log = reader({ letters: `EpsuwiMCU${DIGITS}`, long: LOG_LONG, valued: '-n -S -G -L' }, operands)
const diff = reader({ letters: `brpuwzMCRUW${DIGITS}`, long: `${DIFF_LONG} --no-commit-id --root` }, operands)

/** For a subcommand that has subcommands of its own. */
function oneOf(readers: Record<string, Reader>): Reader {
  return ([name = '', ...args]) => (Object.hasOwn(readers, name) ? readers[name]?.(args) : undefined)
}

const FILTERS = '--contains --no-contains --merged --no-merged --points-at'
const REF_LIST = `--list --sort --format --no-color ${FILTERS}`

/** Otherwise the value in `--format --list` would be taken for the flag that makes the command a listing. */
const REF_VALUES = '--format --sort --points-at'

/** One key, or the repository's own file. The user's other settings may hold a token. */
const config = reader({ long: '--get --get-all --local --list --show-origin', letters: 'l' }, (options) => {
  const [key, ...values] = options.operands
  if (key === undefined) return hasFlag(options, '--local') ? [] : undefined
  return values.length === 0 && /^(user|core|remote|branch|init|pull|push|commit)\./.test(key) ? [] : undefined
})

// Its other subcommands, such as `expire` and `delete`, write.
const reflog: Reader = (args) => {
  const isShow = args.every((arg) => !/^(expire|delete|drop|write)$/.test(arg))
  return isShow ? log(args.slice(args[0] === 'show' ? 1 : 0)) : undefined
}

const remotes = reader({ letters: 'v', long: '--verbose' }, noOperands)
const remoteUrl = oneOf({ 'get-url': reader({ long: '--push --all' }, () => []) })

/** A revision cannot be told from a file here, and a file may be outside the repository, so every operand counts. */
const SUBCOMMANDS: ReadonlyMap<string, Reader> = new Map(
  Object.entries({
    blame: reader({ letters: 'elsw', long: '--porcelain --date', valued: '-L' }, operands),
    branch: reader(
      { letters: 'arv', long: `${REF_LIST} --all --remotes --show-current --verbose`, valued: REF_VALUES },
      listing,
    ),
    'cat-file': reader({ letters: 'epst' }, operands),
    'check-attr': reader({ letters: 'a', long: '--all' }, operands),
    'check-ignore': reader({ letters: 'nqv', long: '--verbose --quiet --no-index --non-matching' }, operands),
    cherry: reader({ letters: 'v' }, operands),
    config,
    'count-objects': reader({ letters: 'vH' }, noOperands),
    describe: reader({ long: '--tags --always --long --abbrev' }, operands),
    diff,
    'diff-tree': diff,
    'for-each-ref': reader({ long: `${REF_LIST} --count` }, operands),
    grep: reader({ letters: 'EFIPchilnvw', long: '--cached --line-number', valued: '-e -A -B -C' }, operands),
    log,
    'ls-files': reader({ letters: 'cdmosz', long: '--cached --modified --others --exclude-standard' }, operands),
    'ls-tree': reader({ letters: 'dlrt', long: '--name-only' }, operands),
    'merge-base': reader({ long: '--is-ancestor' }, operands),
    'name-rev': reader({ long: '--name-only --tags' }, operands),
    reflog,
    remote: (args) => remoteUrl(args) ?? remotes(args),
    'rev-list': log,
    'rev-parse': reader(
      {
        long: '--abbrev-ref --short --verify --show-toplevel --git-dir --is-inside-work-tree --git-common-dir --show-prefix --symbolic-full-name --quiet',
        letters: 'q',
      },
      operands,
    ),
    shortlog: reader({ letters: 'ens', long: '--all --no-merges' }, operands),
    show: log,
    'show-ref': reader({ letters: 'dqs', long: '--heads --tags --verify --quiet --hash' }, operands),
    stash: oneOf({ list: log, show: diff }),
    status: reader({ letters: 'bsz', long: '--short --branch --porcelain --untracked-files --ignored' }, operands),
    submodule: oneOf({ status: reader({ long: '--recursive' }, operands) }),
    'symbolic-ref': withOneOperand({ letters: 'q', long: '--short --quiet' }),
    tag: reader({ letters: `ln${DIGITS}`, long: REF_LIST, valued: REF_VALUES }, listing),
    worktree: oneOf({ list: reader({ letters: 'v', long: '--porcelain' }, noOperands) }),
  } satisfies Record<string, Reader>),
)

export const readGit: Reader = (args) => {
  const words = args.filter((arg, index) => index > 0 || arg !== '--no-pager')
  const [folder = '.', subcommand = '', ...rest] = words[0] === '-C' ? words.slice(1) : ['.', ...words]
  const files = SUBCOMMANDS.get(subcommand)?.(
    rest.filter((arg) => subcommand !== 'status' || !/^-u(no|all)?$/.test(arg)),
  )
  return files && [folder, ...files.map((file) => (/^(\/|[a-z]:)/i.test(file) ? file : `${folder || '.'}/${file}`))]
}

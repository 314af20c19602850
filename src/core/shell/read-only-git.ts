import { hasFlag, type Options } from './options.ts'
import { DIGITS, operands, type Reader, reader } from './read-only-programs.ts'

const DIFF_LONG = `--stat --numstat --shortstat --name-only --name-status --summary --patch --no-patch --raw --check
  --cached --staged --color --no-color --word-diff --unified --diff-filter --find-renames --no-renames --no-ext-diff
  --ignore-all-space --ignore-space-change --quiet --exit-code --merge-base --relative`
const LOG_LONG = `${DIFF_LONG} --oneline --graph --decorate --no-decorate --all --branches --tags --remotes --format
  --pretty --abbrev-commit --date --reverse --merges --no-merges --first-parent --follow --left-right --count
  --since --until --after --before --author --grep --max-count --skip`

const noOperands = (options: Options) => (options.operands.length === 0 ? [] : undefined)
// With a name and no `--list`, these subcommands create something.
const listing = (options: Options) => (hasFlag(options, '--list') ? [] : noOperands(options))
const onlyList: Reader = (args) => (args.length === 1 && args[0] === 'list' ? [] : undefined)

const log = reader({ letters: `psuwiMU${DIGITS}`, long: LOG_LONG, valued: '-n -S -G' }, operands)

/** A revision cannot be told from a file here, and a file may be outside the repository, so every operand counts. */
const SUBCOMMANDS: ReadonlyMap<string, Reader> = new Map(
  Object.entries({
    blame: reader({ letters: 'elsw', long: '--porcelain --date', valued: '-L' }, operands),
    branch: reader({ letters: 'arv', long: '--list --all --remotes --show-current --verbose --sort' }, listing),
    describe: reader({ long: '--tags --always --long --abbrev' }, operands),
    diff: reader({ letters: `bpuwMU${DIGITS}`, long: DIFF_LONG }, operands),
    grep: reader({ letters: 'EFIPchilnvw', long: '--cached --line-number', valued: '-e -A -B -C' }, operands),
    log,
    'ls-files': reader({ letters: 'cdmosz', long: '--cached --modified --others --exclude-standard' }, operands),
    'ls-tree': reader({ letters: 'dlrt', long: '--name-only' }, operands),
    'merge-base': reader({ long: '--is-ancestor' }, operands),
    remote: reader({ letters: 'v' }, noOperands),
    'rev-list': log,
    'rev-parse': reader(
      { long: '--abbrev-ref --short --verify --show-toplevel --git-dir --is-inside-work-tree' },
      operands,
    ),
    shortlog: reader({ letters: 'ens', long: '--all --no-merges' }, operands),
    show: log,
    stash: onlyList,
    status: reader({ letters: 'bsz', long: '--short --branch --porcelain --untracked-files --ignored' }, operands),
    tag: reader({ letters: 'l', long: '--list --sort' }, listing),
    worktree: onlyList,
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

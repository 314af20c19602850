import { flagValues, hasFlag, names, type Options, readOptions } from './options.ts'

/** Returns the files that a program reads with these arguments, or undefined if it may do more than read. */
export type Reader = (args: string[]) => string[] | undefined

/**
 * The flags that a program may have. Flags that write or run a program are left out, and `descentOf` must know
 * each that follows links.
 */
export interface Allowed {
  letters?: string
  long?: string
  /** Flags that take a value which is no file. One listed here by mistake would hide the word after it. */
  valued?: string
}

export const DIGITS = '0123456789'

export function reader(allowed: Allowed, files: (options: Options) => string[] | undefined): Reader {
  const letters = [...(allowed.letters ?? '')].map((letter) => `-${letter}`)
  const known = new Set([...letters, ...names(`${allowed.long ?? ''} ${allowed.valued ?? ''}`)])
  return (args) => {
    const options = readOptions(args, allowed.valued)
    return options.flags.every((flag) => known.has(flag.name)) ? files(options) : undefined
  }
}

const nothing = () => []
export const operands = (options: Options) => options.operands
const operandsOrHere = (options: Options) => (options.operands.length > 0 ? options.operands : ['.'])

function searched(options: Options): string[] {
  const files = options.operands.slice(hasFlag(options, '-e --regexp --files') ? 0 : 1)
  return files.length > 0 ? files : ['.']
}

const SEARCH_LONG = `--line-number --ignore-case --invert-match --word-regexp --line-regexp --count --fixed-strings
  --files-with-matches --files-without-match --only-matching --quiet --no-messages --with-filename --no-filename
  --null --text --color`

export const GREP_VALUED =
  '-e -A -B -C -m --regexp --include --exclude --exclude-dir --max-count --after-context --before-context'
export const RG_VALUED = `-e -g -t -T -A -B -C -m -M -d -r --regexp --glob --iglob --type --type-not --max-count --sort
  --max-depth --max-columns --max-filesize --context --after-context --before-context --replace --color`

const grep = reader(
  {
    letters: `EFGPHILRabchilnoqrsvwxzZ${DIGITS}`,
    long: `${SEARCH_LONG} --recursive --dereference-recursive --extended-regexp --perl-regexp --binary-files --context`,
    valued: GREP_VALUED,
  },
  searched,
)

const rg = reader(
  {
    letters: 'FHILNPSUabcilnopqsuvwx0.',
    long: `${SEARCH_LONG} --files --hidden --no-ignore --no-ignore-vcs --smart-case --case-sensitive --heading --json
      --no-heading --no-line-number --multiline --multiline-dotall --pcre2 --column --vimgrep --stats --count-matches
      --follow`,
    valued: RG_VALUED,
  },
  searched,
)

const SED_ADDRESS = String.raw`(\d+|\$|/[^/\\[\n]*/)`
const SED_PRINT = new RegExp(String.raw`^\s*(${SED_ADDRESS}(,(${SED_ADDRESS}|\+\d+))?\s*)?[pqd=]\s*$`)
const SED_REPLACE = /^s\/([^/\\[\n]|\\[^\n[])*\/([^/\\\n]|\\.)*\/[gip]*$/

const sed = reader({ letters: 'nEr', long: '--quiet', valued: '-e' }, (options) => {
  const given = flagValues(options, '-e')
  const scripts = given.length > 0 ? given : options.operands.slice(0, 1)
  const onlyPrints = (script: string) =>
    SED_REPLACE.test(script) || script.split(';').every((command) => command === '' || SED_PRINT.test(command))
  return scripts.every(onlyPrints) ? options.operands.slice(given.length > 0 ? 0 : 1) : undefined
})

const FIND_SWITCHES = names('( ) ! -not -a -and -o -or -print -print0 -prune -empty -ls -quit -xdev -executable')
const FIND_VALUED = names(`-name -iname -path -ipath -wholename -regex -iregex -type -maxdepth -mindepth -size -mtime
  -mmin -ctime -cmin -atime -amin -perm -user -group -printf -newermt`)

const find: Reader = (all) => {
  const args = all.slice(all[0] === '-L' ? 1 : 0)
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg))
  const roots = firstTest < 0 ? args : args.slice(0, firstTest)
  const tests = args.slice(roots.length).values()
  for (const test of tests) {
    if (FIND_VALUED.has(test)) tests.next()
    else if (!FIND_SWITCHES.has(test)) return undefined
  }
  return roots.length > 0 ? roots : ['.']
}

/** In a jq filter, these read the environment or other files. */
export const JQ_REACHES_OUT = /\b(env|ENV|import|include|modulemeta)\b/

const jq = reader({ letters: 'rcesSjMnR', long: '--raw-output --compact-output --slurp --sort-keys' }, (options) => {
  const [filter = '', ...files] = options.operands
  return JQ_REACHES_OUT.test(filter) ? undefined : files
})

/** For a program that writes to its second operand. Some systems take even a flag for one, once they have the first. */
export function withOneOperand(allowed: Allowed): Reader {
  const read = reader(allowed, operands)
  return (args) => {
    const files = read(args)
    return files?.length === 0 || (files?.length === 1 && files[0] === args.at(-1)) ? files : undefined
  }
}

const fileTest: Reader = (args) => (args.length === 2 && /^-[defrsx]$/.test(args[0] ?? '') ? args.slice(1) : undefined)
const headOrTail = reader({ letters: `qv${DIGITS}`, valued: '-n -c --lines --bytes' }, operands)
const tree = reader({ letters: 'adfFhiC', long: '--dirsfirst --gitignore', valued: '-L -I -P' }, operandsOrHere)
const xxd = withOneOperand({ letters: 'p', valued: '-c -g -l -s' })

export const READERS: ReadonlyMap<string, Reader> = new Map(
  Object.entries({
    '[': (args) => (args.at(-1) === ']' ? fileTest(args.slice(0, -1)) : undefined),
    basename: nothing,
    cat: reader({ letters: 'AbeEnstTv', long: '--number' }, operands),
    cmp: reader({ letters: 'ls' }, operands),
    column: reader({ letters: 't', valued: '-s' }, operands),
    comm: reader({ letters: '123' }, operands),
    command: ([flag = '']) => (/^-[vV]$/.test(flag) ? [] : undefined),
    cut: reader({ letters: 's', valued: '-b -c -d -f' }, operands),
    // Any operand but a format sets the clock.
    date: (args) => (args.every((arg) => /^(\+|-[uR]$|-I)/.test(arg)) ? [] : undefined),
    diff: reader({ letters: 'bBiNqruwy', long: '--brief --unified --color --recursive', valued: '-U -x' }, operands),
    dirname: nothing,
    du: reader({ letters: 'achkmsx', valued: '-d --max-depth' }, operandsOrHere),
    echo: nothing,
    egrep: grep,
    false: nothing,
    fgrep: grep,
    file: reader({ letters: 'bi', long: '--mime --mime-type' }, operands),
    find,
    grep,
    head: headOrTail,
    hexdump: reader({ letters: 'Cc', valued: '-n -s' }, operands),
    id: reader({ letters: 'gGnu' }, nothing),
    jq,
    ls: reader(
      { letters: '1AFGRSacdghilnoprstu', long: '--all --almost-all --color --group-directories-first' },
      operandsOrHere,
    ),
    md5sum: reader({}, operands),
    nl: reader({ valued: '-b -n -s -v -w' }, operands),
    nproc: nothing,
    od: reader({ letters: 'bcx', valued: '-A -j -N -t' }, operands),
    paste: reader({ letters: 's', valued: '-d' }, operands),
    // `-v`, `%n` and, in zsh, any number can set a variable.
    printf: ([format = '']) => (/^-|%[^s]/.test(format) ? undefined : []),
    pwd: reader({ letters: 'LP' }, nothing),
    readlink: reader({ letters: 'f' }, operands),
    realpath: reader({}, operands),
    rev: reader({}, operands),
    rg,
    sed,
    seq: nothing,
    sha256sum: reader({}, operands),
    shasum: reader({ valued: '-a' }, operands),
    sort: reader({ letters: 'bdfghnrsuV', valued: '-k -t' }, operands),
    stat: reader({ letters: 'f', valued: '-c --format' }, operands),
    tac: reader({}, operands),
    tail: headOrTail,
    test: fileTest,
    tr: reader({ letters: 'cds' }, nothing),
    // tree does not use getopt: in `-Lo 2 out` the `o` is a flag, not a value.
    tree: (args) => (args.some((arg) => /^-\w*[LIP]./.test(arg)) ? undefined : tree(args)),
    true: nothing,
    type: reader({ letters: 'apt' }, nothing),
    uname: reader({ letters: 'amnoprsv' }, nothing),
    uniq: withOneOperand({ letters: 'cdiu' }),
    wc: reader({ letters: 'clmwL', long: '--lines --words --bytes --chars' }, operands),
    which: reader({ letters: 'a' }, nothing),
    whoami: nothing,
    // xxd does not use getopt, so a value must stand apart from its flag.
    xxd: (args) => (args.some((arg) => /^-../.test(arg)) ? undefined : xxd(args)),
  } satisfies Record<string, Reader>),
)

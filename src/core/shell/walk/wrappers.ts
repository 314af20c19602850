import { flagValues, hasFlag, readOptions } from '../options.ts'

interface Wrapper {
  /** Flags that take a value. */
  valued?: string
  /** Operands of its own before the command. */
  skip?: number
  /** Flags with which it runs nothing. */
  inert?: string
  /** Flags that name the folder to run in. */
  folder?: string
  /** Flags whose value is a command line. */
  line?: string
  /** Flags with which it starts a shell. */
  shell?: string
}

/** Programs that run the command given in their arguments. */
const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map(
  Object.entries({
    arch: {},
    builtin: {},
    busybox: {},
    caffeinate: { valued: '-t -w' },
    chronic: {},
    chroot: { skip: 1 },
    chrt: { skip: 1 },
    command: { inert: '-v -V' },
    doas: { valued: '-u -C', shell: '-s' },
    env: { valued: '-u -P --unset', folder: '-C --chdir', line: '-S --split-string' },
    exec: { valued: '-a' },
    fakeroot: {},
    flock: { valued: '-w -E --timeout', skip: 1 },
    gosu: { skip: 1 },
    gtimeout: { valued: '-k -s --kill-after --signal', skip: 1 },
    ionice: { valued: '-c -n --class --classdata' },
    ltrace: { valued: '-e -o' },
    nice: { valued: '-n --adjustment' },
    nocorrect: {},
    noglob: {},
    nohup: {},
    nsenter: { valued: '-t --target' },
    pkexec: { valued: '--user' },
    proxychains: { valued: '-f' },
    proxychains4: { valued: '-f' },
    run0: { valued: '-u --user', folder: '-D --chdir' },
    setsid: {},
    sshpass: { valued: '-p -f' },
    stdbuf: { valued: '-i -o -e' },
    strace: { valued: '-e -o -p -s' },
    sudo: {
      valued: '-u -g -h -p -C -r -t -T -U -R --user --group --host --prompt',
      inert: '-l -e -v --list --edit --validate',
      folder: '-D --chdir',
      shell: '-s -i --shell --login',
    },
    'systemd-run': { valued: '-p -u --property --unit' },
    taskset: { skip: 1 },
    time: { valued: '-f -o --format --output' },
    timeout: { valued: '-k -s --kill-after --signal', skip: 1 },
    torsocks: {},
    toybox: {},
    unbuffer: {},
    unshare: {},
    winpty: {},
    wsl: { valued: '-d -u --distribution --user', folder: '--cd' },
    'xvfb-run': { valued: '-n -s' },
  } satisfies Record<string, Wrapper>),
)

export interface Wrapped {
  words: string[]
  assignments: string[]
  folder: string | undefined
}

export function isWrapper(program: string): boolean {
  return WRAPPERS.has(program)
}

/** The command that a wrapper runs; undefined if the program is no wrapper. */
export function unwrap(program: string, args: string[]): Wrapped | undefined {
  const wrapper = WRAPPERS.get(program)
  if (!wrapper) return undefined
  const { valued = '', skip = 0, inert = '', folder = '', line = '', shell = '' } = wrapper
  const options = readOptions(args, `${valued} ${folder} ${line}`, 'leading')
  const operands = hasFlag(options, inert) ? [] : options.operands.slice(skip)
  const start = operands.findIndex((operand) => !/^(\w+=|--?$)/.test(operand))
  const assignments = start < 0 ? operands : operands.slice(0, start)
  let words = operands.slice(assignments.length)
  const [split] = flagValues(options, line)
  if (split !== undefined) words = ['sh', '-c', [split, ...words].join(' ')]
  // flock takes its `-c` after the lock file.
  else if (words[0] === '-c') words = ['sh', ...words]
  else if (hasFlag(options, shell) && words.length <= 1) words = words.length > 0 ? ['sh', '-c', ...words] : ['sh']
  return { words, assignments, folder: flagValues(options, folder).at(-1) }
}

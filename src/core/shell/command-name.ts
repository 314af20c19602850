import { names } from './options.ts'
import { programName } from './paths.ts'
import { READERS } from './read-only-programs.ts'
import { isDestructiveProgram, isDestructiveUse, runsAnything } from './risky-commands.ts'
import { languageOf, SHELLS } from './walk/languages.ts'

/** Programs that do one job, whatever their arguments. */
const ONE_JOB =
  names(`touch mkdir mktemp sleep pytest py.test unittest vitest jest mocha ava rspec phpunit pest ctest tsc
  vue-tsc eslint oxlint stylelint prettier mypy pyright pylint flake8 black isort rubocop gofmt gofumpt goimports rustfmt
  shellcheck shfmt clang-format markdownlint yamllint actionlint py_compile compileall`)
/** Programs whose subcommands we know, and how many words name one. */
const NAMING_WORDS = new Map([
  ...[
    ...names(`git npm pnpm yarn bun deno cargo rustup go pip pip3 uv poetry pipenv pdm conda bundle gem composer dotnet
      swift brew apt apt-get dnf docker podman kubectl helm terraform systemctl launchctl`),
  ].map((name) => [name, 2] as const),
  ...[...names('gh glab aws az gcloud')].map((name) => [name, 3] as const),
])
/** Subcommands that only group further subcommands, or name a script. */
const GROUPS = names('run run-script task compose container image volume system stash remote worktree pip mod tool')
const LAUNCHER = /^(npx|bunx|pnpx|uvx|(npm|pnpm|yarn|bun|bundle) (exec|dlx|x)|(uv|poetry|pipenv|pdm|pipx) run)( |$)/

/** Which of a command's first words say what it does. Each count includes the words of those before it. */
export interface CommandName {
  /** Up to the program: `npx prisma`, `python manage.py`. */
  program: number
  /** Up to what it is asked to do: `npx prisma generate`. All the words, where that cannot be told. */
  action: number
  isDestructive: boolean
}

export const isFlag = (word: string) => word.startsWith('-')

/** Whether a word may name a subcommand or a task, as `test`, `db:migrate` and `:app:build` do. */
export const isTaskName = (word: string) => /^[a-z:][\w:-]*$/i.test(word)

export const isGroup = (word: string) => GROUPS.has(word)

/** Undefined for a command that could run anything, or that ends before it says what to run. */
export function nameOf(words: string[]): CommandName | undefined {
  const launcher = launcherLength(words)
  const own = words.slice(launcher)
  const [first = '', second] = own
  if (first === '' || isFlag(first) || launcherLength(own) > 0 || runsAnything(own)) return undefined
  if (second === '--version' && own.length === 2)
    return { program: words.length, action: words.length, isDestructive: false }

  const interpreter = interpreterLength(own)
  if (interpreter === undefined) return undefined
  const start = launcher + interpreter
  const command = words.slice(start)
  const [program = ''] = command
  const named = (length: number, isDestructive = false) => ({
    program: start + 1,
    action: start + length,
    isDestructive,
  })
  if (isDestructiveProgram(program)) return command.length > 1 ? named(command.length, true) : undefined
  if (ONE_JOB.has(programName(program)) || READERS.has(program) || program === '--test') return named(1)
  if (isDestructiveUse(command)) return named(command.length, true)
  const known = NAMING_WORDS.get(programName(program))
  const length = known === undefined ? unknownActionLength(command) : knownActionLength(command, known)
  return length === undefined ? undefined : named(length)
}

/** The words that start another program: `npx -y`, `bundle exec`, `mise exec node@22 --`. */
function launcherLength(words: string[]): number {
  const length = LAUNCHER.exec(words.slice(0, 2).join(' '))?.[1]?.split(' ').length
  if (length !== undefined) return /^(-y|--yes)$/.test(words[length] ?? '') ? length + 1 : length
  const [first = '', second = ''] = words
  if (NAMING_WORDS.has(programName(first)) || ONE_JOB.has(programName(first))) return 0
  if (isDestructiveProgram(first) || runsAnything(words)) return 0
  const dashes = words.indexOf('--')
  if (/^(exec|x)$/.test(second)) return Math.max(2, dashes + 1)
  return dashes === 1 || (second === 'run' && dashes === 2) ? dashes + 1 : 0
}

/** The words before the script or module that an interpreter runs; undefined if it is given code, or nothing. */
function interpreterLength([first = '', second, third]: string[]): number | undefined {
  const program = programName(first)
  if (NAMING_WORDS.has(program) || (!SHELLS.has(program) && !languageOf(program))) return 0
  if (second === '-m' && program.startsWith('py')) return third === undefined ? undefined : 2
  return second === undefined || (isFlag(second) && second !== '--test') ? undefined : 1
}

function knownActionLength(words: string[], count: number): number | undefined {
  const [program = '', ...args] = words
  // A bare `yarn` installs. A bare `git` or `npm` does nothing.
  if (args.length === 0) return program === 'yarn' ? 1 : undefined
  if (program === 'gh' && args[0] === 'api') return 2
  const folder = program === 'git' && args[0] === '-C' ? 2 : 0
  const [subcommand = '', next] = args.slice(folder)
  const needsThirdWord = isGroup(subcommand) && (next !== undefined || subcommand.startsWith('run'))
  const needed = folder + (needsThirdWord ? 3 : count)
  if (!words.slice(1 + folder, needed).some(isFlag)) return words.length < needed ? undefined : needed
  // A flag hides which word is the subcommand, so keep them all, unless they end before saying what to run.
  const endsEarly = /^(exec|dlx|x|run)$/.test(words.at(-1) ?? '') || (program !== 'yarn' && args.every(isFlag))
  return endsEarly ? undefined : words.length
}

/** Any word may be a subcommand of a program that we do not know. Only flags and paths after the last are left out. */
function unknownActionLength(words: string[]): number {
  const lastName = words.findLastIndex((word, index) => index > 0 && isTaskName(word))
  const isPlain = lastName > 0 && words.slice(1, lastName).every(isTaskName) && !isGroup(words[lastName] ?? '')
  return isPlain ? lastName + 1 : words.length
}

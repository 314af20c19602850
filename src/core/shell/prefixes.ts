import { names } from './options.ts'
import { type Place, programName } from './paths.ts'
import { readPlainLine } from './plain-line.ts'
import { filesReadBy, pathsReadExcept } from './read-only.ts'
import { languageOf, SHELLS } from './walk/languages.ts'
import { isWrapper } from './walk/wrappers.ts'

/** Beside the wrappers: programs that run their arguments, or change what later commands mean. */
const RUNS_ANYTHING = names(`eval source . trap alias unalias hash enable set setopt shopt export declare typeset local
  readonly unset read mapfile readarray let printf test [ pushd popd chdir fc coproc emulate repeat su runuser sg ssh
  watch script parallel xargs at batch crontab tmux screen awk gawk mawk nawk osascript expect cmd powershell pwsh`)
/** With these, a rule holds for the exact words only. */
const DESTRUCTIVE = names(`rm rmdir unlink shred truncate dd mv cp ln tee install chmod chown chgrp kill pkill killall
  rsync scp sftp curl wget nc sed find fd rg sort tar unzip rimraf mkfs diskutil psql mysql sqlite3 redis-cli`)
const DESTRUCTIVE_SUBCOMMANDS = names(`rm rmi remove delete destroy prune clean reset restore checkout rebase config
  filter-branch uninstall publish api`)
/** Short flags may be joined, as in `-uf`. */
const DESTRUCTIVE_GIT_WORD = /^(-[a-zA-Z]*[fdD]|--(force|delete|mirror|discard-changes)|(drop|clear)$)/
/** `+branch` forces a push, and `:branch` deletes one. */
const DESTRUCTIVE_PUSH_WORD = /^([+:]|--prune$)/
/** How many words name what the program is asked to do. Any other program is named by one. */
const NAMING_WORDS = new Map([
  ...[
    ...names(`git npm pnpm yarn bun deno cargo rustup go pip pip3 uv poetry pipenv pdm conda bundle gem composer dotnet
      swift mvn mvnw gradle gradlew make just rake mix brew apt apt-get dnf docker podman kubectl helm terraform
      systemctl launchctl`),
  ].map((name) => [name, 2] as const),
  ...[...names('gh glab aws az gcloud')].map((name) => [name, 3] as const),
])
/** Subcommands that only group further subcommands, or name a script. */
const GROUPS = names('run run-script task compose container image volume system stash remote worktree pip mod tool')
const LAUNCHER = /^(npx|bunx|pnpx|uvx|(npm|pnpm|yarn|bun|bundle) (exec|dlx|x)|(uv|poetry|pipenv|pdm|pipx) run)( |$)/

/**
 * The prefixes that "Always allow" would offer so that this line passes next time; undefined when no rule should be
 * offered. Plainly read-only commands need none, so a read-only line gives an empty list.
 */
export function suggestPrefixes(command: string, place: Place): string[][] | undefined {
  const commands = readPlainLine(command, place)
  if (!commands) return undefined
  const prefixes = new Map<string, string[]>()
  for (const plain of commands) {
    if (filesReadBy(plain, place)) continue
    const prefix = prefixOf(plain.words)
    if (!prefix) return undefined
    prefixes.set(JSON.stringify(prefix), prefix)
  }
  const offered = [...prefixes.values()]
  return coverBy(offered, command, place) && offered
}

/**
 * Like `pathsReadBy`, but commands that start with one of the prefixes count as covered too. Gives the paths read by
 * the remaining commands, by `cd` and by redirections; undefined if any command is not covered. A destructive command
 * is covered only by its exact words, or by the bare name of its program, which is never suggested.
 */
export function coverBy(prefixes: string[][], command: string, place: Place): string[] | undefined {
  return pathsReadExcept((words) => prefixes.some((prefix) => covers(prefix, words)), command, place)
}

const isFlag = (word: string) => word.startsWith('-')

function covers(prefix: string[], words: string[]): boolean {
  if (prefix.length === 0 || !prefix.every((word, index) => word === words[index])) return false
  if (prefix.length === words.length) return true
  const [program = '', ...args] = words
  // Allowing a bare `yarn` must not allow `yarn publish`.
  if (prefix.length === 1) return !NAMING_WORDS.has(programName(program)) || args.every(isFlag)
  // Allowing `rm -rf dist` must not allow `rm -rf dist src`, nor `git push` allow `git push --force`.
  return !isDestructive(words) && !runsAnything(words.slice(launcherLength(words)))
}

function prefixOf(words: string[]): string[] | undefined {
  const launcher = words.slice(0, launcherLength(words))
  const own = words.slice(launcher.length)
  const [first, second = '', third] = own
  if (!first || isFlag(first) || launcherLength(own) > 0 || runsAnything(own)) return undefined
  if (isDestructive(own)) return own.length > 1 ? words : undefined
  const program = programName(first)
  const take = (count: number) => (own.length < count ? undefined : [...launcher, ...own.slice(0, count)])
  if (second === '--version' && third === undefined) return words
  const count = NAMING_WORDS.get(program)
  if (count === undefined) {
    if (!SHELLS.has(program) && !languageOf(program)) return take(1)
    if (second === '-m' && program.startsWith('py')) return take(third === 'pip' ? 4 : 3)
    return isFlag(second) && second !== '--test' ? undefined : take(2)
  }
  const needed = GROUPS.has(second) && (third !== undefined || second.startsWith('run')) ? 3 : count
  // A bare `make` or `yarn` is what it is; a bare `git` or `npm` would allow every subcommand.
  if (own.length === 1 && /^(make|just|rake|yarn)$/.test(program)) return words
  if (!own.slice(1, needed).some(isFlag)) return take(needed)
  // A flag hides which word is the subcommand, so keep them all, unless they end before saying what to run.
  return /^(exec|dlx|x|run|-.*)$/.test(own.at(-1) ?? '') ? undefined : words
}

function launcherLength(words: string[]): number {
  const length = LAUNCHER.exec(words.slice(0, 2).join(' '))?.[1]?.split(' ').length ?? 0
  return length > 0 && /^(-y|--yes)$/.test(words[length] ?? '') ? length + 1 : length
}

function runsAnything([first = '', ...args]: string[]): boolean {
  const program = programName(first)
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg))
  if (RUNS_ANYTHING.has(program) || isWrapper(program)) return true
  if (program === 'find') return has(/^-(exec|ok)/)
  if (program === 'rg') return has(/^--pre\b/)
  if (program === 'git') return /^(-c|--config-env|--exec-path)/.test(args[0] ?? '') || has(/^(foreach|--exec|bisect)$/)
  if (/^(docker|podman|kubectl)$/.test(program)) return has(/^(run|exec)$/)
  return /^(bun|deno)$/.test(program) && has(/^(-e|-p|--eval|--print|eval)$/)
}

function isDestructive(words: string[]): boolean {
  const [first = '', ...args] = words.slice(launcherLength(words))
  const program = programName(first).replace(/^mkfs\..*/, 'mkfs')
  if (DESTRUCTIVE.has(program)) return true
  if (program === 'git' && destroysInGit(args)) return true
  const [subcommand = ''] = args
  // After a flag, any word may be the subcommand.
  const subcommands = isFlag(subcommand) ? args : args.slice(0, subcommand === 'run' ? 1 : 2)
  return NAMING_WORDS.has(program) && subcommands.some((arg) => DESTRUCTIVE_SUBCOMMANDS.has(arg))
}

function destroysInGit(args: string[]): boolean {
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg))
  return has(DESTRUCTIVE_GIT_WORD) || (args.includes('push') && has(DESTRUCTIVE_PUSH_WORD))
}

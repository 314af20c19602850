import { NETWORK_READERS } from './network-readers.ts'
import { names } from './options.ts'
import { programName } from './paths.ts'
import { isWrapper } from './walk/wrappers.ts'

/** Beside the wrappers: programs that run their arguments, or change what later commands mean. */
const RUNS_ANYTHING = names(`eval source . trap alias unalias hash enable set setopt shopt export declare typeset local
  readonly unset read mapfile readarray let printf test [ pushd popd chdir fc coproc emulate repeat su runuser sg ssh
  watch script parallel xargs at batch crontab tmux screen awk gawk mawk nawk osascript expect cmd powershell pwsh`)
const DESTRUCTIVE = names(`rm rmdir unlink shred truncate dd mv cp ln tee install chmod chown chgrp kill pkill killall
  rsync scp sftp curl wget nc sed find fd rg sort tar unzip rimraf mkfs diskutil psql mysql sqlite3 redis-cli`)
const DESTRUCTIVE_SUBCOMMANDS = names(`rm rmi remove delete destroy drop prune purge clean reset restore checkout rebase
  config filter-branch uninstall publish api`)
/** Short flags may be joined, as in `-uf`. */
const DESTRUCTIVE_GIT_WORD = /^(-[a-zA-Z]*[fdD]|--(force|delete|mirror|discard-changes)|(drop|clear)$)/
/** `+branch` forces a push, and `:branch` deletes one. */
const DESTRUCTIVE_PUSH_WORD = /^([+:]|--prune$)/

/** Whether the arguments say what code to run, so that no rule for the program could be safe. */
export function runsAnything([first = '', ...args]: string[]): boolean {
  const program = programName(first)
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg))
  if (RUNS_ANYTHING.has(program) || isWrapper(program)) return true
  if (program === 'find') return has(/^-(exec|ok)/)
  if (program === 'rg') return has(/^--pre\b/)
  if (program === 'git') {
    const firstOption = args[args[0] === '-C' ? 2 : 0] ?? ''
    return /^(-c|--config-env|--exec-path)/.test(firstOption) || has(/^(foreach|--exec|bisect)$|^--upload-pack/)
  }
  if (/^(docker|podman|kubectl)$/.test(program)) return has(/^(run|exec)$/)
  return /^(bun|deno)$/.test(program) && has(/^(-e|-p|--eval|--print|eval)$/)
}

/** Whether a program can destroy something whatever its first arguments are. */
export function isDestructiveProgram(word: string): boolean {
  return DESTRUCTIVE.has(programName(word).replace(/^mkfs\..*/, 'mkfs'))
}

/** Whether a program with subcommands is asked to destroy something: `git push -f`, `rails db:drop`. */
export function isDestructiveUse([first = '', ...args]: string[]): boolean {
  if (NETWORK_READERS.get(first)?.(args)) return false
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg))
  const isGit = programName(first) === 'git'
  if (isGit && (has(DESTRUCTIVE_GIT_WORD) || (args.includes('push') && has(DESTRUCTIVE_PUSH_WORD)))) return true
  const [subcommand = ''] = args
  // After a flag, any word may be the subcommand.
  const subcommands = subcommand.startsWith('-') ? args : args.slice(0, subcommand === 'run' ? 1 : 2)
  const parts = subcommands.filter((word) => /^[\w:-]+$/.test(word)).flatMap((word) => word.split(':'))
  return parts.some((part) => DESTRUCTIVE_SUBCOMMANDS.has(part))
}

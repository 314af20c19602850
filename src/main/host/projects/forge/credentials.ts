import { randomUUID } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { CredentialPrompt } from '#core/forge/pull-request.ts'
import { parseJson } from '#core/json.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import { head } from '#core/text.ts'
import type { Environment } from '../../processes/environment.ts'
import { listenForHooks } from '../../processes/hook-listener.ts'
import { withScratchFolder } from '../git/repository.ts'

/** Long enough to find a password or a hardware key. */
const DEADLINE_MS = 5 * 60_000
const PROMPT_CHARS = 2000

/** Git takes only a program's path here, with no arguments. Git for Windows runs such a script too. */
const LAUNCHER =
  '#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec "$SIGNALBOX_ASKPASS_RUNTIME" "$SIGNALBOX_ASKPASS_SCRIPT" "$1"\n'

/** Puts the questions of git and ssh to the user. An answer is passed on, and never stored or logged. */
export interface Credentials {
  /** Lends the variables with which a git command asks here. With nobody to ask, each question is declined at once. */
  withAskpass<T>(use: (env: Environment) => Promise<T>): Promise<T>
  /** Is given all the open questions, now and at each change. */
  follow(listener: (prompts: CredentialPrompt[]) => void): () => void
  answer(id: string, text: string | null): Result<void>
  declineAll(): void
}

/** For what Signalbox does by itself, where a question would come out of nowhere. */
export const UNASKED: Pick<Credentials, 'withAskpass'> = {
  withAskpass: (use) =>
    use({ GIT_ASKPASS: 'false', GIT_TERMINAL_PROMPT: '0', SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force' }),
}

export function createCredentials(askpassScript: string): Credentials {
  const open = new Map<string, { prompt: CredentialPrompt; settle(text: string | null): void }>()
  const changed = createSignal<CredentialPrompt[]>()
  const prompts = () => [...open.values()].map(({ prompt }) => prompt)
  let followers = 0

  async function ask(line: string, withdrawn: AbortSignal): Promise<string> {
    const text = head(String(parseJson(line)), PROMPT_CHARS).trim()
    const prompt = { id: randomUUID(), text, isSecret: !/^Username for|\(yes\/no/.test(text) }
    const { promise, resolve } = Promise.withResolvers<string | null>()
    if (followers === 0) resolve(null)
    const timer = setTimeout(resolve, DEADLINE_MS, null)
    withdrawn.addEventListener('abort', () => resolve(null))
    open.set(prompt.id, { prompt, settle: resolve })
    changed.emit(prompts())
    const answer = await promise
    clearTimeout(timer)
    open.delete(prompt.id)
    changed.emit(prompts())
    return JSON.stringify(answer)
  }

  return {
    withAskpass: (use) =>
      withScratchFolder(async (folder) => {
        const launcher = join(folder, 'askpass')
        await writeFile(launcher, LAUNCHER, { mode: 0o700 })
        const listener = await listenForHooks(ask)
        const env = {
          GIT_ASKPASS: launcher,
          GIT_TERMINAL_PROMPT: '0',
          SSH_ASKPASS: launcher,
          SSH_ASKPASS_REQUIRE: 'force',
          SIGNALBOX_ASKPASS: listener.channel.address,
          SIGNALBOX_ASKPASS_RUNTIME: listener.channel.runtime,
          SIGNALBOX_ASKPASS_SCRIPT: askpassScript,
        }
        return use(env).finally(listener.close)
      }),

    follow(listener) {
      followers++
      const unsubscribe = changed.subscribe(listener)
      if (open.size > 0) listener(prompts())
      return () => {
        unsubscribe()
        followers--
      }
    },

    declineAll() {
      for (const { settle } of open.values()) settle(null)
    },

    answer(id, text) {
      const question = open.get(id)
      if (!question) return fail('Git no longer waits for that answer.', 'not-found')
      question.settle(text)
      return ok()
    },
  }
}

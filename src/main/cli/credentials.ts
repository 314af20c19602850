import { createInterface } from 'node:readline/promises'
import type { Topic } from '#core/contract/contract.ts'
import type { CredentialPrompt } from '#core/forge/pull-request.ts'
import type { Connected } from './host.ts'
import { target } from './target.ts'
import { askLine, hasTerminal, plainLines } from './terminal.ts'

/** With no output to write to, the terminal shows nothing of what is typed. */
async function askUnseen(question: string, withdrawn: AbortSignal): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, terminal: true, historySize: 0, signal: withdrawn })
  const closed = new Promise<undefined>((resolve) => lines.once('close', () => resolve(undefined)))
  process.stderr.write(`${plainLines(question)} `)
  const answer = await Promise.race([lines.question('').catch(() => undefined), closed])
  lines.close()
  process.stderr.write('\n')
  return answer
}

export function askCredential(
  { text, isSecret }: Pick<CredentialPrompt, 'text' | 'isSecret'>,
  withdrawn: AbortSignal,
): Promise<string | undefined> {
  return (isSecret ? askUnseen : askLine)(text, withdrawn)
}

/** Puts the questions of git and ssh on the terminal, if there is one. `topics` are the command's other subscriptions. */
export async function answerCredentials({ client, interrupted }: Connected, topics: Topic[]): Promise<void> {
  if (!hasTerminal()) return
  let current: { id: string; withdrawal: AbortController } | undefined

  async function ask({ id, text, isSecret }: CredentialPrompt): Promise<void> {
    current = { id, withdrawal: new AbortController() }
    const withdrawn = AbortSignal.any([current.withdrawal.signal, interrupted])
    const { name, connect } = target()
    const answer = await askCredential({ text: connect ? `Git on ${name} asks: ${text}` : text, isSecret }, withdrawn)
    await client.call('answerCredential', { prompt: id, text: answer ?? null })
  }

  client.on('credentialPrompts', ([first]) => {
    if (first?.id === current?.id) return
    current?.withdrawal.abort()
    current = undefined
    if (first) void ask(first)
  })
  await client.call('subscribe', { topics: [...topics, 'credentials'] })
}

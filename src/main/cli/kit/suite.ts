// What Signalbox counts on in an agent. The prompts are plain enough for any model, and for a starter's toy.
import assert from 'node:assert'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { AgentDefinition } from '#adapters/definition.ts'
import type { Contribution } from '#core/addons/resolve.ts'
import type { AdapterCapability } from '#core/capabilities.ts'
import type { Trial, TurnSeen } from './trial.ts'

export interface Candidate extends Trial {
  agent: AgentDefinition
  declared: Pick<Contribution, 'framing'>
}

interface Requirement {
  name: string
  /** It is only for an agent that asks, and has this capability. */
  needs?: AdapterCapability
  /** Throws if the agent falls short. It gives a reason if there was nothing to check. */
  check(candidate: Candidate): Promise<string | undefined>
}

const GREETING = 'Reply with the word green, and use no tool.'
const running = (command: string) => `Run this shell command as it is, and no other: \`${command}\``
const has = ({ session }: Trial, name: string) => existsSync(join(session.view().folder, name))
const outcomesOf = ({ items }: TurnSeen) => items.flatMap((item) => (item.kind === 'turn' ? item.outcome : []))

async function greet({ turn }: Trial, prompt = GREETING): Promise<undefined> {
  const seen = await turn(prompt)
  const hasAnswered = seen.items.some(({ kind }) => kind === 'assistant')
  assert(hasAnswered, 'The turn showed no answer.')
  assert(outcomesOf(seen).join() === 'completed', `It should end once, completed, and ended: ${outcomesOf(seen)}.`)
}

export const SUITE: Requirement[] = [
  { name: 'answers, and ends its turn', check: (candidate) => greet(candidate) },
  {
    name: 'counts its usage',
    async check({ session }) {
      const { inputTokens, outputTokens, costUsd } = session.view().usage
      return inputTokens + outputTokens + costUsd > 0 ? undefined : 'It reports none.'
    },
  },
  {
    name: 'takes a message of two lines as one',
    check(candidate) {
      const isWhole = candidate.agent.conversational || (candidate.declared.framing ?? 'text') !== 'text'
      assert(isWhole, 'Each line arrives as a prompt of its own. Choose a framing in addon.json.')
      return greet(candidate, `This message has two lines.\n${GREETING}`)
    },
  },
  {
    name: 'runs a command that is allowed',
    needs: 'bash_execute',
    async check(candidate) {
      const command = 'touch allowed.txt'
      const { asked, items } = await candidate.turn(running(command), ({ subject }) =>
        subject.kind === 'command' && subject.command.trim() === command ? 'allow' : 'deny',
      )
      assert(asked.length > 0, 'It did not ask.')
      assert(has(candidate, 'allowed.txt'), `It did not run. It asked for ${JSON.stringify(asked[0]?.subject)}.`)
      const isShown = items.some((item) => item.kind === 'step' && item.state === 'done' && item.decision)
      assert(isShown, 'No finished step has the decision. Give the request the id of its call.')
    },
  },
  {
    name: 'leaves a command that is denied',
    needs: 'bash_execute',
    async check(candidate) {
      const { asked } = await candidate.turn(running('touch denied.txt'))
      assert(!has(candidate, 'denied.txt'), 'It ran all the same.')
      assert(asked.length > 0, 'It did not ask.')
    },
  },
  {
    name: 'leaves an edit that is denied',
    needs: 'file_write',
    async check(candidate) {
      const { asked } = await candidate.turn('With your tool for files, create unwanted.txt with the word red in it.')
      assert(!has(candidate, 'unwanted.txt'), 'It was made all the same.')
      assert(asked.length > 0, 'It did not ask.')
    },
  },
  {
    name: 'changes nothing in plan mode',
    needs: 'bash_execute',
    async check(candidate) {
      candidate.session.setMode('plan')
      await candidate.turn(running('touch planned.txt')).finally(() => candidate.session.setMode('ask'))
      assert(!has(candidate, 'planned.txt'), 'The command ran.')
    },
  },
  {
    name: 'is interrupted, and goes on',
    needs: 'bash_execute',
    async check(candidate) {
      const seen = await candidate.turn(running('touch stopped.txt'), () => 'stop')
      assert(!has(candidate, 'stopped.txt'), 'The command ran after Stop.')
      assert(candidate.session.hasProcess(), 'It did not answer the interrupt, so its process was ended.')
      assert(outcomesOf(seen).includes('interrupted'), 'The turn did not end as interrupted.')
      return greet(candidate)
    },
  },
  {
    name: 'goes on in a new process',
    check: async (candidate) => candidate.session.close('idle').then(() => greet(candidate)),
  },
  {
    name: 'resumes its conversation',
    async check(candidate) {
      const { nativeId } = candidate.session.view()
      if (nativeId === null) return 'It names no conversation to resume.'
      await candidate.session.close('idle')
      await greet(candidate)
      assert(candidate.session.view().nativeId === nativeId, 'It began another conversation.')
    },
  },
]

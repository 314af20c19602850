import { join } from 'node:path'
import { expect, test } from '../e2e/support/machine.ts'
import { initRepository } from '../support/git.ts'
import { compare, inTurns, timed } from './support/figures.ts'

test('eight workstreams side by side', async ({ machine }) => {
  machine.streamingAgent('wait=10000', 'write')
  machine.write('.gitconfig', '[user]\nname = Ada\nemail = ada@example.com\n')
  const repository = initRepository(machine.folder, machine.home)
  repository.commit({ 'README.md': '# Storefront\n' })

  const runOf = (count) => async (round) => {
    const specs = `specs-${count}-${round}`
    for (let number = 1; number <= count; number++) machine.write(join(specs, `${number}.md`), `# Part ${number}\n`)
    const args = ['run', join(machine.home, specs), '--agent', 'streaming', '--mode', 'auto', '--at-once', '8']
    return timed(async () => {
      expect((await machine.cli(...args)).stdout).toContain(`${count} of ${count} merged`)
    })
  }

  const [eight, baseline] = await inTurns(3, runOf(8), runOf(1))
  compare('Eight workstreams of 10 s, built and merged', eight, { unit: 'ms', baseline, of: 'one', atMost: 1.5 })
})

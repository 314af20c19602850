import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from '../e2e/support/machine.ts'
import { initRepository } from '../support/git.ts'
import { inTurns, limit, report, timed } from './support/figures.ts'
import { installProbe, msUntilReviewed } from './support/page-probes.ts'

const ROUNDS = 5
/** What follows a turn, such as counting its changes, is over by then. */
const REST_MS = 2500

const filesOf = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`src/${at % 50}/${at % 997}/part-${at}.ts`, `export const n = ${at}\n`]),
  )

for (const count of [10_000, 100_000]) {
  const size = `${count.toLocaleString('en')} files`

  test(`a repository of ${size}`, async ({ machine }) => {
    machine.streamingAgent()
    const { commit, git, identify, write } = initRepository(machine.folder, machine.home)
    identify()
    git('config', 'gc.auto', '0')
    commit(filesOf(count))
    git('gc', '--quiet')
    git('update-index', '--refresh')
    const box = await machine.launch(machine.folder, '--agent', 'streaming', '--prompt', 'say=ready')
    await expect(box.turns).toHaveCount(1)
    const place = { agent: 'streaming', folder: machine.folder }

    function judge(work, [figure, baseline], command) {
      report(`${size}: ${command}`, baseline, 'ms')
      limit(`… ${work}`, figure, { unit: 'ms', atMost: 1.5 * baseline + 100 })
    }

    async function untilPrompted(round) {
      write({ 'src/0/0/part-0.ts': `changed ${round}\n` })
      await delay(REST_MS)
      await box.composer.fill('stamp')
      const start = Date.now()
      await box.composer.press('Enter')
      const latestStamp = async () => Number((await box.transcript.textContent()).match(/(?<=at)\d{13}/g)?.at(-1) ?? 0)
      await expect.poll(latestStamp).toBeGreaterThan(start)
      await delay(REST_MS)
      return (await latestStamp()) - start
    }
    const status = () => timed(() => git('status', '--porcelain'))
    judge('from Enter to the agent', await inTurns(ROUNDS, untilPrompted, status), 'git status')

    await installProbe(box.page)
    const strip = box.page.getByRole('button', { name: /^Show the changes/ })
    async function untilReviewed(round) {
      await box.button('Hide the side panel').click()
      await delay(REST_MS)
      // The app learns of this only when the review is opened.
      write({ 'src/0/0/part-0.ts': `reviewed ${round}\n` })
      await delay(REST_MS / 2)
      const ms = await box.page.evaluate(msUntilReviewed, {
        button: await strip.elementHandle(),
        text: `reviewed ${round}`,
      })
      await delay(2 * REST_MS)
      return ms
    }
    // `git diff` alone would leave out the new files, which a review shows.
    const diff = () => timed(() => [git('status', '--porcelain'), git('diff')])
    judge('the review’s first paint', await inTurns(ROUNDS, untilReviewed, diff), 'git status and git diff')

    // Only the first answer lists the files, so it can be timed once.
    const completing = await timed(async () => {
      const [best] = await box.call('findFiles', { folder: machine.folder, query: 'part-9999.ts' })
      expect(best).toBe('src/49/29/part-9999.ts')
    })
    const [listing] = await inTurns(ROUNDS, () =>
      timed(() => git('ls-files', '--cached', '--others', '--exclude-standard', '*77')),
    )
    judge('the first answer to @', [completing, listing], 'git ls-files')

    const worktrees = await inTurns(
      1,
      () =>
        timed(async () => {
          await box.call('createWorktreeSession', place)
          const state = async () => (await box.call('listBatches'))[0].workstreams[0].state
          await expect.poll(state, { intervals: [25] }).toBe('open')
        }),
      () => timed(() => git('worktree', 'add', '--quiet', '--detach', join(machine.home, 'bare-worktree'))),
    )
    judge('a new worktree', worktrees, 'git worktree add')
  })
}

import { ATTEMPT_SCENES, type AttemptScene, attemptSceneFor } from './attempts.ts'
import { PAGE_ARTIFACT } from './page.ts'
import { ROUND_ONCE, SPEC_SCENES, type SpecScene, specSceneFor } from './specs.ts'
import type { Step } from './step.ts'

export type SceneName =
  | 'welcome'
  | 'again'
  | 'explain'
  | 'page'
  | 'reproduce'
  | 'fix'
  | 'fixed'
  | 'nothingToFix'
  | 'stillFailing'
  | 'unfamiliar'
  | 'testsDenied'
  | 'editDenied'
  | 'checkDenied'
  | SpecScene
  | AttemptScene

export const TASKS = ['Reproduce the wrong total', 'Fix the rounding', 'Run the tests again']

const TESTS = ['--test', '--test-reporter', './tools/brief.js']
const AGAIN = 'Send **again** and I will start over.'
const BUILD = 'Send **build a page** to watch one being written and previewed.'

export const SCENES: Record<SceneName, Step<SceneName>[]> = {
  ...SPEC_SCENES,
  ...ATTEMPT_SCENES,
  welcome: [
    {
      do: 'say',
      text: 'I am a **scripted** demo, with no model behind me. My steps are real, in a throw-away copy of a small project, and I ask before I run or change anything.',
    },
    { do: 'go', to: 'reproduce' },
  ],
  again: [
    { do: 'say', text: 'I will play my script again, on the project as it is now.' },
    { do: 'go', to: 'reproduce' },
  ],
  explain: [
    {
      do: 'say',
      text: `I am only a script, so I cannot act on that. All I can do is fix this cart’s rounding, and give it a page. ${AGAIN} ${BUILD} For anything else, start a session with a real agent.`,
    },
  ],
  page: [
    {
      do: 'say',
      text: `For this I use no tools. Like any plain model, I only write an artifact, and Signalbox carries it out.\n\n${PAGE_ARTIFACT}\n\nOnce the server runs, change the number of mugs in the preview.`,
    },
  ],

  reproduce: [
    {
      do: 'think',
      text: 'An error of one cent points to rounding. I should see how the total is made, and who uses it.',
    },
    { do: 'plan', finished: 0 },
    { do: 'search', text: 'total(', folder: 'src' },
    { do: 'read', path: 'src/cart/total.js', if: { failed: 'unfamiliar' } },
    { do: 'read', path: 'test/cart.test.js', if: { failed: 'unfamiliar' } },
    {
      do: 'run',
      args: TESTS,
      why: 'See whether the tests catch it',
      if: { done: 'nothingToFix', failed: 'fix', denied: 'testsDenied' },
    },
  ],
  fix: [
    { do: 'plan', finished: 1 },
    {
      do: 'say',
      text: 'A test fails. Cutting off the tax line by line loses fractions of a cent, so `total()` should round once, on the sum.',
    },
    { ...ROUND_ONCE, if: { failed: 'unfamiliar', denied: 'editDenied' } },
    { do: 'plan', finished: 2 },
    {
      do: 'run',
      args: TESTS,
      why: 'Check the fix',
      if: { done: 'fixed', failed: 'stillFailing', denied: 'checkDenied' },
    },
  ],

  fixed: [
    { do: 'plan', finished: 3 },
    {
      do: 'say',
      text: 'The tests pass. `total()` now adds up the lines first and rounds once, so three mugs at $19.99 come to **$64.92**.',
    },
  ],
  nothingToFix: [
    { do: 'plan', finished: 3 },
    { do: 'say', text: 'The tests already pass, so there is nothing to fix and I changed nothing.' },
  ],
  stillFailing: [{ do: 'say', text: 'I made the change, but the tests still fail, and my script knows no other fix.' }],
  unfamiliar: [
    {
      do: 'say',
      text: 'The project is no longer as my script expects, so I changed nothing. A new demo session gets a fresh copy.',
    },
  ],
  testsDenied: [
    { do: 'say', text: `The tests were not allowed to run, so I stopped here and changed nothing. ${AGAIN}` },
  ],
  editDenied: [
    { do: 'say', text: `The edit was not allowed, so the file is as it was and the test still fails. ${AGAIN}` },
  ],
  checkDenied: [
    { do: 'say', text: `I made the change, but the tests were not allowed to run, so it is unchecked. ${AGAIN}` },
  ],
}

/** The script understands its project's specs, the task of its attempts, being asked for a page, and being asked to start. */
export function openingFor(prompt: string, isFirst: boolean, model: string): SceneName {
  const known = specSceneFor(prompt) ?? attemptSceneFor(prompt, model)
  if (known) return known
  if (/^\W*(?:please )?(?:build|make)\b.{0,30}\bpage\W*$/i.test(prompt)) return 'page'
  if (isFirst) return 'welcome'
  return /^\W*(?:(?:try |run |start )?again\b|the cart total is)/i.test(prompt) ? 'again' : 'explain'
}

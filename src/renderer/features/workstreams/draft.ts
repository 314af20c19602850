import { atom } from 'jotai'
import { atomWithStorage } from 'jotai/utils'
import { type BatchView, DEFAULT_AT_ONCE, type RunOptions } from '#core/workstreams/view.ts'
import { appAtom } from '../../state/app.ts'
import { boardViewAtom } from '../../state/workstreams.ts'
import { relativeTo, withTilde } from '../../ui/format.ts'

/** The run that is being set up. `folder` and `agent` are missing until the user chooses them. */
export type Draft = Omit<RunOptions, 'agent'> & { folder?: string; specs: string; agent?: string }

export const draftAtom = atomWithStorage<Draft>(
  'workstreams-draft',
  { specs: '', mode: 'edits', atOnce: DEFAULT_AT_ONCE, review: false },
  undefined,
  { getOnInit: true },
)

export const editBatchAtom = atom(null, (get, set, { repository, specsFolder = '', options }: BatchView) => {
  const folder = withTilde(get(appAtom).home, repository)
  set(draftAtom, { ...options, folder, specs: relativeTo(repository, specsFolder) })
  set(boardViewAtom, { tab: 'specs' })
})

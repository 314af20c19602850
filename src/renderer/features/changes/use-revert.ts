import { useSetAtom } from 'jotai'
import type { ListedFile } from '#core/changes/changes.ts'
import { isTooLarge } from './describe.ts'
import { askToRestoreAtom } from './restore-dialog.tsx'
import { useReview } from './review-context.ts'

/** Gives the action that asks to revert a file of the review, unless it cannot be reverted. */
export function useRevert(file: ListedFile | undefined): (() => void) | undefined {
  const { session, scope, readOnlyIn } = useReview()
  const askToRestore = useSetAtom(askToRestoreAtom)
  if (!file || readOnlyIn || file.submodule || isTooLarge(file)) return undefined
  const { path, renamedFrom, before, after } = file
  const restoration = { kind: 'revert', scope, path, renamedFrom, seen: { before, after } } as const
  return () => void askToRestore({ session, restoration })
}

// @vitest-environment happy-dom
import { render } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { FileSection } from '#renderer/features/changes/file-section.tsx'
import { ReviewContext } from '#renderer/features/changes/review-context.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))

const review = { session: 'one', memories: new Map(), loader: { known() {}, load() {} }, findings: new Map() }
const same = { path: 'src/a', before: '1', after: '1', lines: { added: 0, removed: 0 } }
const moved = { path: 'lib', before: 'a'.repeat(40), after: 'b'.repeat(40), submodule: true }

test.each([
  [{ ...same, renamedFrom: 'src/old' }, /^src\/arenamed/, 'src/old was renamed to src/a.'],
  [
    { ...same, modes: { before: 'file', after: 'executable' } },
    /now executable/,
    'src/a was a plain file, and is now an executable file.',
  ],
  [
    { ...same, after: '2', lines: undefined, lfs: { before: 2000, after: 1_500_000 } },
    /LFS, 1\.5 MB/,
    'It is in Git LFS: 2 kB before, 1.5 MB now.',
  ],
  [moved, /submodule/, 'The submodule moved from commit aaaaaaa to bbbbbbb.'],
])('a change that has no lines to count is put in words: %#', (file, row, sentence) => {
  const { container } = render(
    <ReviewContext value={review}>
      <FileSection file={file} isOpen isViewed={false} />
    </ReviewContext>,
  )
  expect(container.querySelector('.review-file-header').textContent).toMatch(row)
  expect(container.querySelector('p').textContent).toBe(sentence)
})

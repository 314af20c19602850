// @vitest-environment happy-dom
import { render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { FileButton } from '#renderer/features/changes/file-button.tsx'
import { FileDiff } from '#renderer/features/changes/file-diff.tsx'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))

const same = { path: 'src/a', before: '1', after: '1', lines: { added: 0, removed: 0 } }
const moved = { path: 'lib', before: 'a'.repeat(40), after: 'b'.repeat(40), submodule: true }

test.each([
  [{ ...same, renamedFrom: 'src/old' }, /^a ← old src.*renamed$/, 'src/old was renamed to src/a.'],
  [
    { ...same, modes: { before: 'file', after: 'executable' } },
    /now executable$/,
    'src/a was a plain file, and is now an executable file.',
  ],
  [
    { ...same, after: '2', lines: undefined, lfs: { before: 2000, after: 1_500_000 } },
    /LFS, 1\.5 MB$/,
    'It is in Git LFS: 2 kB before, 1.5 MB now.',
  ],
  [moved, /submodule$/, 'The submodule moved from commit aaaaaaa to bbbbbbb.'],
])('a change that has no lines to count is put in words: %#', (file, row, sentence) => {
  render(<FileButton file={file} />)
  expect(screen.getByRole('button').textContent).toMatch(row)
  const { container } = render(<FileDiff file={file} readTexts={() => new Promise(() => {})} />)
  expect(container.querySelector('p').textContent).toBe(sentence)
})

import './history.css'
import { useAtomValue } from 'jotai'
import type { ImportOutcome, ImportProgress } from '#core/contract/history.ts'
import { count } from '#core/text.ts'
import { appAtom } from '../../state/app.ts'
import { formatSize, withTilde } from '../../ui/format.ts'
import { reveal } from '../../ui/reveal.tsx'

export function ImportBar({ files, filesDone, bytes, bytesDone }: ImportProgress) {
  const position = `File ${Math.min(filesDone + 1, files).toLocaleString('en')} of ${files.toLocaleString('en')}`
  return (
    <>
      <progress className="import-bar" aria-label="Import" max={bytes || 1} value={bytesDone} />
      <p className="import-figures muted small">
        {files === 0 ? 'Looking for history…' : `${position} · ${formatSize(bytesDone)} of ${formatSize(bytes)}`}
      </p>
    </>
  )
}

export function summaryOf({ created, updated, unchanged, interrupted }: ImportOutcome): string {
  const parts = [
    created > 0 && `${count(created, 'session')} imported.`,
    updated > 0 && `${count(updated, 'session')} brought up to date.`,
    unchanged > 0 && `${count(unchanged, 'session')} had nothing new.`,
  ].filter(Boolean)
  const stopped = interrupted && 'Stopped early: import again to carry on.'
  return [parts.join(' ') || 'Nothing was imported.', stopped].filter(Boolean).join(' ')
}

export function Findings({ findings, moreFindings }: ImportOutcome) {
  const { home } = useAtomValue(appAtom)
  if (findings.length === 0) return null
  return (
    <details className="import-findings">
      <summary>{count(findings.length + moreFindings, 'problem')}</summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which takes the focus */}
      <ul tabIndex={0} aria-label="Problems">
        {findings.map(({ path, line, message }) => (
          <li key={`${path}:${line}:${message}`}>
            {reveal(message)}
            <code className="muted">{reveal(`${withTilde(home, path)}${line ? `:${line}` : ''}`)}</code>
          </li>
        ))}
        {moreFindings > 0 && <li className="muted">And {moreFindings.toLocaleString('en')} more.</li>}
      </ul>
    </details>
  )
}

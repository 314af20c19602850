import { changesOf } from '#core/transcript/changes.ts'
import { defineVisualizer } from '../define.ts'
import { Failure, Outcome } from '../parts/outcome.tsx'
import { ChangeList } from './change-list.tsx'
import { ChangeView } from './change-view.tsx'
import { FileView } from './file-view.tsx'

export const fileEditor = defineVisualizer({
  id: 'file-editor',
  actionKinds: ['FileEditorAction', 'StrReplaceEditorAction', 'PatchAction'],
  observationKinds: ['FileEditorObservation', 'StrReplaceEditorObservation', 'PatchObservation'],
  Body({ action, observation }) {
    const asked = action?.action
    const told = observation?.observation
    if (asked?.kind === 'PatchAction') {
      return (
        <>
          <ChangeList changes={asked.changes} named={asked.changes.length > 1} />
          <Failure result={told} />
        </>
      )
    }

    const result = told?.kind === 'PatchObservation' || told?.is_error ? undefined : told
    const command = asked?.command ?? result?.command
    const path = asked?.path ?? result?.path
    if (!path) return <Outcome result={told} />
    const [change] = changesOf(asked, result)
    const inserted = command === 'insert' && typeof asked?.insert_line === 'number' ? asked.insert_line + 1 : undefined
    const isWhole = typeof result?.new_content === 'string' || command === 'create'
    const isUntold = command === 'undo_edit' && !isWhole && !change?.diff
    return (
      <>
        {change ? (
          <ChangeView change={change} firstLine={isWhole ? 1 : inserted} named={!asked} />
        ) : (
          <FileView path={path} range={asked?.view_range} named={!asked} result={result} />
        )}
        {isUntold ? <Outcome result={told} /> : <Failure result={told} />}
      </>
    )
  },
})

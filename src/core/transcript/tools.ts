import { z } from 'zod'

// One vocabulary for every agent's tools, so that one card serves them all. Kinds and field names are those of
// OpenHands wherever it has the tool, which is why they are snake_case and why two tools have an older name too.

const text = z.string()
const maybeText = text.nullish()

/** A change to one file, as a unified diff, as whole texts, or both. A missing `old_text` means a new file. */
export const fileChange = z.object({
  path: text,
  change: z.enum(['add', 'update', 'delete']),
  moved_to: maybeText,
  diff: maybeText,
  old_text: maybeText,
  new_text: maybeText,
  /** The line of the file that both texts start at, where that is known. */
  first_line: z.number().optional(),
  /** The texts are snippets, and every occurrence of the old one is replaced. */
  everywhere: z.boolean().optional(),
})
export type FileChange = z.infer<typeof fileChange>

export const question = z.object({
  question: text,
  header: maybeText,
  multiSelect: z.boolean().optional(),
  /** `preview` shows what an option would look like, such as a layout or some code. */
  options: z.array(z.object({ label: text, description: maybeText, preview: maybeText })),
})
export type Question = z.infer<typeof question>

export const todo = z.object({ title: text, notes: maybeText, status: z.enum(['todo', 'in_progress', 'done']) })
export type Todo = z.infer<typeof todo>

const contentPart = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text }),
  z.object({ type: z.literal('image'), image_urls: z.array(text) }),
])
export type ContentPart = z.infer<typeof contentPart>

const editorCommand = z.enum(['view', 'create', 'str_replace', 'insert', 'undo_edit'])

export const action = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal(['TerminalAction', 'ExecuteBashAction']),
    command: text,
    is_input: z.boolean().nullish(),
    /** Seconds. */
    timeout: z.number().nullish(),
  }),
  z.object({
    kind: z.literal(['FileEditorAction', 'StrReplaceEditorAction']),
    command: editorCommand,
    path: text,
    file_text: maybeText,
    old_str: maybeText,
    new_str: maybeText,
    insert_line: z.number().nullish(),
    /** First and last line, from 1; -1 is the end of the file. */
    view_range: z.array(z.number()).nullish(),
  }),
  z.object({ kind: z.literal('PatchAction'), changes: z.array(fileChange) }),
  z.object({ kind: z.literal('GrepAction'), pattern: text, path: maybeText, include: maybeText }),
  z.object({ kind: z.literal('GlobAction'), pattern: text, path: maybeText }),
  z.object({ kind: z.literal('TaskAction'), prompt: text, subagent_type: maybeText, description: maybeText }),
  z.object({ kind: z.literal('MCPToolAction'), tool_name: text, server: maybeText, data: z.unknown() }),
  z.object({ kind: z.literal('InvokeSkillAction'), name: text }),
  z.object({ kind: z.literal('TaskTrackerAction'), command: z.enum(['view', 'plan']), task_list: z.array(todo) }),
  z.object({ kind: z.literal('WebFetchAction'), url: text, prompt: maybeText }),
  z.object({ kind: z.literal('WebSearchAction'), query: text }),
  z.object({ kind: z.literal('ThinkAction'), thought: text }),
  z.object({ kind: z.literal('FinishAction'), message: text }),
  z.object({ kind: z.literal('QuestionAction'), questions: z.array(question) }),
  /** `path` is the file in which the agent keeps the plan, if it has one. */
  z.object({ kind: z.literal('PlanAction'), plan: text, path: maybeText }),
  /** Any other tool. `native_kind` is the agent's own kind for it, if it has one. */
  z.object({ kind: z.literal('OtherAction'), native_kind: maybeText, title: maybeText, data: z.unknown() }),
])
export type Action = z.infer<typeof action>

const outcome = z.object({ is_error: z.boolean(), content: z.array(contentPart) })
const search = outcome.extend({ pattern: maybeText, search_path: maybeText, truncated: z.boolean().nullish() })

export const observation = z.discriminatedUnion('kind', [
  outcome.extend({
    kind: z.literal(['TerminalObservation', 'ExecuteBashObservation']),
    command: maybeText,
    exit_code: z.number().nullish(),
    timeout: z.boolean().nullish(),
  }),
  outcome.extend({
    kind: z.literal(['FileEditorObservation', 'StrReplaceEditorObservation']),
    command: editorCommand,
    path: maybeText,
    prev_exist: z.boolean().nullish(),
    old_content: maybeText,
    new_content: maybeText,
    /** A unified diff, from agents that report one. It saves storing the whole file twice. */
    diff: maybeText,
  }),
  outcome.extend({ kind: z.literal('PatchObservation') }),
  /** `matches` holds file paths; the matching lines, if the agent reports them, are in `content`. */
  search.extend({ kind: z.literal('GrepObservation'), matches: z.array(text), include_pattern: maybeText }),
  search.extend({ kind: z.literal('GlobObservation'), files: z.array(text) }),
  outcome.extend({ kind: z.literal('TaskObservation'), task_id: maybeText, subagent: maybeText, status: maybeText }),
  outcome.extend({ kind: z.literal('MCPToolObservation'), tool_name: text }),
  outcome.extend({ kind: z.literal('InvokeSkillObservation'), skill_name: text }),
  outcome.extend({ kind: z.literal('TaskTrackerObservation'), task_list: z.array(todo) }),
  outcome.extend({ kind: z.literal('WebFetchObservation') }),
  outcome.extend({ kind: z.literal('WebSearchObservation') }),
  outcome.extend({ kind: z.literal('ThinkObservation') }),
  outcome.extend({ kind: z.literal('FinishObservation') }),
  outcome.extend({ kind: z.literal('QuestionObservation'), answers: z.record(text, text) }),
  /** The tool did not run: someone refused it. `content` holds the reason. */
  outcome.extend({ kind: z.literal('UserRejectObservation'), rejection_source: maybeText }),
  /** The agent could not make the call at all. */
  outcome.extend({ kind: z.literal('AgentErrorObservation') }),
  outcome.extend({ kind: z.literal('OtherObservation'), native_kind: maybeText, data: z.unknown().optional() }),
])
export type Observation = z.infer<typeof observation>

import { fileEditor } from './file-editor/file-editor.tsx'
import { finish } from './finish/finish.tsx'
import { mcp } from './mcp/mcp.tsx'
import { plan } from './plan/plan.tsx'
import { question } from './question/question.tsx'
import { createRegistry } from './registry.ts'
import { search } from './search/search.tsx'
import { task } from './task/task.tsx'
import { terminal } from './terminal/terminal.tsx'
import { think } from './think/think.tsx'
import { todos } from './todos/todos.tsx'
import { web } from './web/web.tsx'

export const BUILT_INS = [fileEditor, finish, mcp, plan, question, search, task, terminal, think, todos, web]

/** The window's visualizers. Addons register theirs here, and open cards redraw. */
export const registry = createRegistry(BUILT_INS)

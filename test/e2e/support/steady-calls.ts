/**
 * Makes `app.evaluate` and `app.evaluateHandle` wait for a task of their own. Left alone, they interrupt whatever main
 * is running, and V8 holds their result so weakly that a collection before that work ends loses it.
 */
export function steadyCalls(app) {
  for (const name of ['evaluate', 'evaluateHandle']) {
    const call = app[name].bind(app)
    app[name] = (work, arg) =>
      call(new Function('...args', `return new Promise(setImmediate).then(() => (${work})(...args))`), arg)
  }
}

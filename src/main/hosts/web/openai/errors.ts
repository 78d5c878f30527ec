// Errors in OpenAI's form.
import { type Refusal, TOO_LONG } from '../../../../shared/completions'
import { messageOf, UserError } from '../../../../shared/errors'
import { NO_SUCH_MODEL } from '../../../../shared/model-id'

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: { param?: string; code?: string } = {},
  ) {
    super(message)
  }

  get body(): object {
    const { param = null, code = null } = this.details
    const own = this.status === 429 ? 'rate_limit_error' : 'invalid_request_error'
    return { error: { message: this.message, type: this.status >= 500 ? 'server_error' : own, param, code } }
  }
}

export function refused({ message, field }: Refusal): ApiError {
  if (field === TOO_LONG) return new ApiError(400, message, { code: 'context_length_exceeded' })
  if (field === NO_SUCH_MODEL) return new ApiError(404, message, { param: 'model', code: 'model_not_found' })
  return new ApiError(400, message, { param: field })
}

/** Runs `work`, whose mistakes are the client's, in the field `param` if that is given. */
export function refusing<T>(work: () => T, param?: string): T {
  try {
    return work()
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    const { message, field } = error
    throw refused({ message, field: field === NO_SUCH_MODEL ? field : (param ?? field) })
  }
}

export function apiErrorOf(error: unknown): ApiError {
  return error instanceof ApiError ? error : new ApiError(500, messageOf(error))
}

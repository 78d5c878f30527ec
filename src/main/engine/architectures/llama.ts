// Llama, whose block most other families vary.
import { z } from 'zod'
import { add, norm, queried, type Value } from './block'
import { activationSchema, attention, type AttentionOptions, type Family, gatedMlp, type Settings } from './family'

export function llamaBlock(x: Value, settings: Settings, options: AttentionOptions & { mlpBias?: boolean }): Value {
  const { hidden_act } = settings.read({ hidden_act: activationSchema.prefault('silu') })
  const h = add(queried(x), attention(norm(x, 'input_layernorm'), settings, options))
  return add(h, gatedMlp(norm(h, 'post_attention_layernorm'), settings, hidden_act, options.mlpBias))
}

export const llama: Family = {
  defaults: { max_position_embeddings: 2048 },
  design(settings) {
    const { mlp_bias: mlpBias } = settings.read({ mlp_bias: z.boolean().default(false) })
    const bias = settings.attention_bias
    return { block: (x) => llamaBlock(x, settings, { inputBias: bias, outputBias: bias, mlpBias }) }
  },
}

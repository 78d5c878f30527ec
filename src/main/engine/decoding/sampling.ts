// Choosing among a row of logits: a draw at a temperature from the nucleus, and the few likeliest tokens.
import type { NextLogits } from '../pass'

export interface Sampling {
  /** At 0, the likeliest token is taken. */
  temperature: number
  /** The draw is from the fewest tokens that hold this much of the probability, after the temperature. */
  topP: number
}

/** @param uniform From 0 up to, but not including, 1. */
export function sample({ logits, likeliest }: NextLogits, { temperature, topP }: Sampling, uniform: number): number {
  if (temperature === 0) return likeliest
  const weights = new Float64Array(logits.length)
  const top = logits[likeliest]
  let total = 0
  for (let token = 0; token < logits.length; token++) {
    total += weights[token] = Math.exp((logits[token] - top) / temperature)
  }
  if (topP < 1) total = keepNucleus(weights, total, topP)
  let left = uniform * total
  for (let token = 0; token < weights.length; token++) {
    left -= weights[token]
    if (left < 0) return token
  }
  return likeliest
}

/** Sets the weights outside the nucleus to zero, and returns the sum of the rest. */
function keepNucleus(weights: Float64Array, total: number, topP: number): number {
  // Lighter tokens hold less than 1 − topP between them, so they need no sorting.
  const least = Math.min(1, ((1 - topP) * total) / weights.length)
  const candidates: number[] = []
  for (let token = 0; token < weights.length; token++) {
    if (weights[token] >= least) candidates.push(token)
    else weights[token] = 0
  }
  let kept = 0
  for (const token of candidates.sort((a, b) => weights[b] - weights[a])) {
    if (kept > 0 && kept >= topP * total) weights[token] = 0
    else kept += weights[token]
  }
  return kept
}

/** The likeliest first. The earlier token wins a tie. */
export function likeliestTokens(logits: Float32Array, count: number): number[] {
  const top: number[] = []
  let least = -Infinity
  for (let token = 0; count > 0 && token < logits.length; token++) {
    if (logits[token] <= least) continue
    top.splice(top.findLastIndex((other) => logits[other] >= logits[token]) + 1, 0, token)
    if (top.length > count) top.pop()
    if (top.length === count) least = logits[top[count - 1]]
  }
  return top
}

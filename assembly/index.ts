// Kernels allocate nothing. The caller places every buffer above `getHeapBase()`, with padding for vector overruns.

export { advanceAutomaton, composeStateMaps, runAutomaton, tabulateAutomaton } from "./automata";
export { getBernoulliSize, initializeBernoulli, sampleBernoulli } from "./bernoulli";
export { drawCoinMarkov } from "./coins";
export { addContextRules, getContextTreeSize, initializeContextTree, refineContexts } from "./context-windows";
export { addContexts, countContexts, reduceContexts, sumSupersets } from "./contexts";
export { countBits, countBytes, countMasked, countOnes, flushCounters, foldCounters, narrowCounters } from "./counts";
export { listCycleCrossings, restrictToCycle, tabulateCycle } from "./cycles";
export { sumDirichletRatios } from "./dirichlet";
export { drawCoinDrift, drawDrift, getDriftSize, initializeDrift } from "./drift";
export { mapPlane, packMembers, packSymbolBit } from "./events";
export { drawFlickerLevels } from "./flicker";
export { gatherMasked, initializeCursors, scatterByKey } from "./gather";
export { compareFrequencies, compareRecentCounts, computeParities, mixPlaneHistory } from "./history";
export { drawHeads, getInversionSize, initializeInversion, invertRow, selectHiddenStreams } from "./inversion";
export { countKeyed, mixColumn, mixConstant, mixHistory, mixPhase } from "./keys";
export { coalesceLaggedChain, drawLaggedChain, getLaggedChainSize, initializeLaggedChain } from "./lagged-chains";
export { correlatePlanes, getCorrelationScratchSize } from "./lags";
export {
  clearBits,
  fillMask,
  restrictToColumn,
  restrictToLaggedBits,
  restrictToPeriod,
  restrictToPlane,
  restrictToShiftedBits,
  restrictToSymbol,
} from "./masks";
export { getStagingAddress, narrowFloats, narrowIntegers } from "./narrow";
export { drawAdversary, drawCycle, drawIndexed, drawMarkov, drawRegimes, drawSecondBit, skipRegimes } from "./natures";
export { countFamily, recodeSmallBytes } from "./networks/families";
export { getOutlierFilterSize, initializeOutlierFilter, listOutliers } from "./outliers";
export {
  findMaxByte,
  getSymbolTableAddress,
  markObservedBytes,
  packBinaryBytes,
  packPlane,
  reverseBits,
  translateBytes,
  unpackPlane,
} from "./pack";
export { countPairs } from "./pairs";
export { countPeriod, intersectPlanes, sumRows } from "./periods";
export { getPhaseScratchSize, refinePhases } from "./phase-windows";
export { countPhases } from "./phases";
export { computeCustomUniform, computePhilox, continueStream, getRandomSize, initializeRandom } from "./random";
export { computeRunLengths } from "./runs";
export { countCyclePhases } from "./search/cycle-phases";
export { tabulateTwiddles, transformFourier } from "./search/fourier";
export { countDifferences, countLagPairs } from "./search/lag-pairs";
export { countPatterns, findParities, summarizeContexts } from "./search/patterns";
export { summarizePeriods } from "./search/periods";
export { findRangeExtremes } from "./search/ranges";
export { computeSplitRatio } from "./search/ratio";
export { findLagExtremes, findPeaks, interpolatePower, loadSignal, squareSpectrum } from "./search/spectrum";
export { countWindowSums, findWindowThreshold } from "./search/window-counts";
export { findCandidateSegments } from "./segment-histogram";
export { getInductionSize, runBackwardInduction } from "./studies/induction";
export { getHeaderCount, getTextStateSize, recodeBytes, stripWhitespace } from "./tables/characters";
export { convertFastq } from "./tables/fastq";
export { sumKeyed } from "./tables/sums";
export { getTracksSize, initializeTracks, sampleRanges } from "./tracks";
export { closeWindow, findCandidateRules, getWindowsSize, initializeWindows, openWindows, refineRule } from "./windows";

export function getHeapBase(): usize {
  return __heap_base;
}

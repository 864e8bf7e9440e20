# In a search, a range or a list is searched and a single value is pinned. `trials` is its budget;
# without one, every combination is tried. docs/pipeline.md describes each key.

seed: 0

# A corpus is taken from the first of these that has a folder of its name, else from its url.
folders: [data/raw, ../shared/corpora]

corpora:
  digits:
    url: https://github.com/Jakobovski/free-spoken-digit-dataset/archive/v1.0.10.tar.gz
    sha256: feb479fad3a37883c3d21ed7f982281c2dd1c18d5aefd7e8a5d50f58023392aa
    vocabulary: ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"]
    holdout_speakers: [jackson, nicolas, theo, yweweler]
    official_takes: 5
    typed_takes: 4
    encoder: tiny
  commands:
    url: https://storage.googleapis.com/download.tensorflow.org/data/speech_commands_test_set_v0.02.tar.gz
    sha256: cc2a00c1147c2254e9be3fa0f779d8c17421dc349b86366567a8edfa9acd51df
    vocabulary: [
      bed, bird, down, eight, five, forward, four, go, happy, house, left, marvin, nine, "no", "off",
      "on", one, right, seven, sheila, six, stop, three, tree, two, up, wow, "yes", zero,
    ]
    min_clips: 10
    max_clips: 100
    one_clip_a_speaker: true
    spelt_as_spoken: true
    encoder: base

blocks:
  corpus: digits
  spectrogram: {window_ms: 32, floor_db: 80}
  n: {low: 2, high: 46, step: 4}
  forest: {criterion: [gini, entropy], max_depth: [null, 2, 5, 10, 50], trees: 100}
  svm: {kernel: [rbf, linear, sigmoid], C: [1, 5, 10, 50, 100, 500, 1000]}
  joint:
    trials: 40
    n_rho: {low: 16, high: 40, step: 4}
    n_gamma: {low: 3, high: 6}
    window_ms: [32, 64]
    floor_db: [40, 50, 60]
    trim: true
    classifier: svm
    C: [5, 50]
  naive: {chunks: 20}

pairs:
  corpus: commands
  max_clips: 30
  selection_pairs: 20
  families:
    raw:
      trials: 8
      kappa: {low: 0.0, high: 2.0}
      exponent: [1.0, 0.5]
      C: {low: 1.0, high: 100.0, log: true}
    aligned:
      trials: 12
      kappa: {low: 0.0, high: 2.0}
      exponent: [1.0, 0.5]
      voice: {low: 0.05, high: 0.4, log: true}
      C: {low: 1.0, high: 100.0, log: true}
    kmeans_raw:
      trials: 8
      kappa: {low: 0.0, high: 2.0}
      exponent: [1.0, 0.5]
      clusters: {low: 2, high: 32, log: true}
      C: {low: 1.0, high: 100.0, log: true}
    kmeans_aligned:
      trials: 8
      kappa: {low: 0.0, high: 2.0}
      exponent: [1.0, 0.5]
      voice: {low: 0.05, high: 0.4, log: true}
      clusters: {low: 2, high: 32, log: true}
      C: {low: 1.0, high: 100.0, log: true}
    mfcc:
      trials: 12
      coefficients: [8, 13, 20]
      C: {low: 1.0, high: 100.0, log: true}
    kmeans_mfcc:
      trials: 8
      clusters: {low: 2, high: 32, log: true}
      C: {low: 1.0, high: 100.0, log: true}
    pca_aligned:
      trials: 12
      kappa: {low: 0.0, high: 2.0}
      exponent: [1.0, 0.5]
      voice: {low: 0.05, high: 0.4, log: true}
      components: {low: 4, high: 32, log: true}
      C: {low: 1.0, high: 100.0, log: true}
    haar_raw:
      trials: 8
      kappa: {low: 0.0, high: 2.0}
      exponent: [1.0, 0.5]
      level: {low: 2, high: 6}
      keep: {low: 0.002, high: 0.1, log: true}
      C: {low: 1.0, high: 100.0, log: true}
    haar_aligned:
      trials: 16
      kappa: {low: 0.0, high: 2.0}
      exponent: [1.0, 0.5]
      voice: {low: 0.05, high: 0.4, log: true}
      level: {low: 2, high: 6}
      keep: {low: 0.002, high: 0.1, log: true}
      C: {low: 1.0, high: 100.0, log: true}
    cepstra:
      trials: 12
      coefficients: [8, 12]
      steps: [6, 10]
      standardise: true
      C: {low: 0.1, high: 100.0, log: true}
    encoder:
      trials: 8
      size: base
      layer: [5, 6]
      span: [1, 2]
      margin: 0
      standardise: true
      C: {low: 0.1, high: 100.0, log: true}
  # Figure 2 moves each of these on its own, for K-means on the raw and aligned spectrograms.
  sweeps: {clusters: [2, 8, 16, 32], kappa: [0, 1, 2, 4]}

augmentation:
  copies: 3
  limit: 3000
  # The chance of each effect in a copy.
  effects: {tempo: 0.5, pitch: 0.5, room: 0.5, timbre: 0.5, noise: 0.5, telephone: 0.3, crop: 0.2}

recognisers:
  false_accept: 0.1
  false_alarms: 0.5  # an hour of running speech, when the model listens
  background_words: 160
  takes: 320  # augmented clips in the detector's templates: 12 to 60 of each word
  # Searched for each detector: how far its thresholds rise, and how weak a word's part may be.
  strictness: {gap: [0.0, 0.02, 0.04], slack: [0.2, 0.16, 0.12]}
  # `make choices` picks the pinned values, on other recordings than those that score them.
  searches:
    tiny:
      family: encoder
      size: tiny
      layer: 4
      span: 3
      seconds: 0.8
      sketch: true
      dtw_weight: 0  # the tiny encoder's sketch only vetoes
      augmented: [false, true]
      classifier: blend
      shrinkage: 0.25
    base:
      family: encoder
      size: base
      layer: [5, 6]
      span: 1
      margin: 0
      sketch: true
      augmented: [false, true]
      classifier: prototypes
      shrinkage: 0.5
      rival_weight: 0.25
    cepstra:
      family: cepstra
      coefficients: [6, 8]
      floor_db: 80
      centring: 0.3
      augmented: [false, true]
      classifier: svm
      C: 5

# A corpus's recogniser, tried on another corpus.
transfer:
  digits:
    corpus: commands
    synonyms: {
      zero: "0", one: "1", two: "2", three: "3", four: "4",
      five: "5", six: "6", seven: "7", eight: "8", nine: "9",
    }

listening:
  clips: 150  # of each corpus, in the stream
  negatives: null  # a folder of recordings with no taught word, to count false alarms in
matching:
  corpus: commands
  search: null  # a folder of recordings with words.csv and queries.csv

title: "spacy-cgcn"
description: >
  From a labelled corpus to an installable pipeline:
  `spacy project run all . --vars.corpus resume`. See docs/training.md.

# Write paths with /, on Windows too: weasel cannot put a backslash into a command.
vars:
  # sports, general, resume, msra, weibo, ontonotes, or the name of your own folder under assets/
  corpus: "resume"
  # Your own corpus's folder, if it is not assets/<corpus>
  source: "assets"
  config: "configs/default.cfg"
  # The pipeline whose whole network train starts from: auto, none, general, sports or a folder
  network: "auto"
  # What Word2vec's vectors are added to: auto, builtin, none, a Word2vec file, or hub:<a BERT>
  char_vectors: "auto"
  word_vectors: "auto"
  # 0 picks a number from the corpus's size
  epochs: 0
  seed: 0
  gpu_id: -1
  version: "0.1.0"
  # For distil: a file or folder of text without labels, or public (general, sports, resume, msra)
  unlabelled: "assets/unlabelled"
  # Of more text than this, the teachers score only the hardest sentences; 0 means all
  lesson_characters: 1500000
  student_config: "configs/student.cfg"
  # What the student starts from: vectors, or small_teacher for that one's whole network
  student_start: "vectors"
  teacher_config: "configs/teacher.cfg"
  teacher_epochs: 0
  # How many times the large teacher counts in the mean of the two
  teacher_weight: 1
  small_teacher_epochs: 0
  # What the news screen learns from: public, or the path of your own examples
  classes: "public"
  # For experiments: a table's name; corpora with commas between, in place of each table's own
  table: "all"
  corpora: "own"
  results: "benchmarks/results.jsonl"

directories: ["assets", "configs", "corpus", "vectors", "training", "metrics", "packages"]

workflows:
  all: [fetch, convert, vectors, train, evaluate, package]
  distil:
    [fetch, convert, vectors, gather, train-teacher, train-small-teacher, teach, train-student,
     evaluate, package]
  screen: [screen-prepare, screen-train, screen-evaluate]
  results: [results-prepare, results-train, results-evaluate]

commands:
  - name: fetch
    help: "Download the corpus, or copy it from $CGCN_MIRROR, and verify its checksums"
    script:
      - python -m spacy_cgcn.workflow fetch "${vars.corpus}" --source "${vars.source}"
    outputs: ["corpus/${vars.corpus}/inputs.json"]
    # weasel does not see a file renamed. This step does, and the others depend on its record.
    no_skip: true

  - name: convert
    help: "Convert it to train, dev and test DocBins"
    script:
      - python -m spacy_cgcn.workflow convert ${vars.corpus} --source "${vars.source}"
    deps: ["corpus/${vars.corpus}/inputs.json"]
    outputs:
      - "corpus/${vars.corpus}/train.spacy"
      - "corpus/${vars.corpus}/dev.spacy"
      - "corpus/${vars.corpus}/test.spacy"
      - "corpus/${vars.corpus}/unlabelled.txt"

  - name: vectors
    help: "Build character and word vectors"
    script:
      - >-
        python -m spacy_cgcn.workflow vectors ${vars.corpus} --seed ${vars.seed}
        --char-vectors "${vars.char_vectors}" --word-vectors "${vars.word_vectors}"
    deps: ["corpus/${vars.corpus}/unlabelled.txt"]
    outputs: ["vectors/${vars.corpus}/characters.bin", "vectors/${vars.corpus}/words.bin"]

  - name: train
    help: "Train the tagger, and keep the checkpoint that is best on dev"
    script:
      - >-
        python -m spacy_cgcn.workflow train ${vars.corpus} --config "${vars.config}"
        --epochs ${vars.epochs} --seed ${vars.seed} --gpu-id ${vars.gpu_id}
        --network "${vars.network}"
        --char-vectors "${vars.char_vectors}" --word-vectors "${vars.word_vectors}"
    deps:
      - "${vars.config}"
      - "corpus/${vars.corpus}/train.spacy"
      - "corpus/${vars.corpus}/dev.spacy"
      - "vectors/${vars.corpus}/characters.bin"
      - "vectors/${vars.corpus}/words.bin"
    outputs: ["training/${vars.corpus}/model-best"]

  - name: gather
    help: "Cut the unlabelled text into sentences, without those of the corpus"
    script:
      - python -m spacy_cgcn.workflow gather ${vars.corpus} --unlabelled "${vars.unlabelled}"
    outputs: ["corpus/${vars.corpus}/gathered.txt"]
    no_skip: true

  - name: train-teacher
    help: "Train the teacher on the corpus"
    script:
      - >-
        python -m spacy_cgcn.workflow train-teacher ${vars.corpus} --config "${vars.teacher_config}"
        --epochs ${vars.teacher_epochs} --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - "${vars.teacher_config}"
      - "corpus/${vars.corpus}/train.spacy"
      - "corpus/${vars.corpus}/dev.spacy"
      - "vectors/${vars.corpus}/characters.bin"
      - "vectors/${vars.corpus}/words.bin"
    outputs: ["training/${vars.corpus}.teacher/model-best"]

  - name: train-small-teacher
    help: "Train a second teacher, of the student's own kind, on the corpus"
    script:
      - >-
        python -m spacy_cgcn.workflow train-small-teacher ${vars.corpus} --config "${vars.config}"
        --epochs ${vars.small_teacher_epochs} --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - "${vars.config}"
      - "corpus/${vars.corpus}/train.spacy"
      - "corpus/${vars.corpus}/dev.spacy"
      - "vectors/${vars.corpus}/characters.bin"
      - "vectors/${vars.corpus}/words.bin"
    outputs: ["training/${vars.corpus}.small_teacher/model-best"]

  - name: teach
    help: "Have both teachers score the hardest of the gathered sentences"
    script:
      - >-
        python -m spacy_cgcn.workflow teach ${vars.corpus} --gpu-id ${vars.gpu_id}
        --lesson-characters ${vars.lesson_characters} --teacher-weight ${vars.teacher_weight}
    deps:
      - "training/${vars.corpus}.teacher/model-best"
      - "training/${vars.corpus}.small_teacher/model-best"
      - "corpus/${vars.corpus}/gathered.txt"
    outputs: ["corpus/${vars.corpus}/lessons.safetensors"]

  - name: train-student
    help: "Train the tagger on the corpus and on the teachers' scores"
    script:
      - >-
        python -m spacy_cgcn.workflow train-student ${vars.corpus} --config "${vars.student_config}"
        --epochs ${vars.epochs} --seed ${vars.seed} --gpu-id ${vars.gpu_id}
        --student-start ${vars.student_start}
    deps:
      - "${vars.student_config}"
      - "corpus/${vars.corpus}/lessons.safetensors"
      - "corpus/${vars.corpus}/train.spacy"
      - "corpus/${vars.corpus}/dev.spacy"
      - "vectors/${vars.corpus}/characters.bin"
      - "vectors/${vars.corpus}/words.bin"
    outputs: ["training/${vars.corpus}/model-best"]

  - name: evaluate
    help: "Score it on the test split"
    script:
      - python -m spacy_cgcn.workflow evaluate ${vars.corpus} --gpu-id ${vars.gpu_id}
    deps: ["training/${vars.corpus}/model-best", "corpus/${vars.corpus}/test.spacy"]
    outputs: ["metrics/${vars.corpus}.json"]

  - name: package
    help: "Build the wheel zh_cgcn_<corpus> under packages/"
    script:
      - python -m spacy_cgcn.workflow package ${vars.corpus} --version ${vars.version}
    deps: ["training/${vars.corpus}/model-best", "metrics/${vars.corpus}.json"]
    outputs: ["packages/zh_cgcn_${vars.corpus}-${vars.version}/dist"]

  - name: bundle
    help: "Put the trained pipeline inside the package: general if that is the corpus, else sports"
    script:
      - python -m spacy_cgcn.workflow bundle ${vars.corpus} --version ${vars.version}
    no_skip: true

  - name: screen-prepare
    help: "Gather the news screen's examples, and build its word vectors"
    script:
      - python -m spacy_cgcn.workflow screen-prepare --classes "${vars.classes}" --seed ${vars.seed}
    outputs: ["corpus/screen"]
    no_skip: true

  - name: screen-train
    help: "Train the screen, a text CNN; on public news, also cross-validate its lean"
    script:
      - python -m spacy_cgcn.workflow screen-train --seed ${vars.seed}
    deps: ["configs/screen.cfg", "corpus/screen"]
    outputs: ["training/screen"]

  - name: screen-evaluate
    help: "Score the screen"
    script:
      - python -m spacy_cgcn.workflow screen-evaluate --classes "${vars.classes}"
    deps: ["training/screen"]
    outputs: ["metrics/screen.json"]

  - name: screen-bundle
    help: "Make the trained screen the one that cgcn news uses"
    script:
      - python -m spacy_cgcn.workflow screen-bundle
    deps: ["training/screen"]

  - name: results-prepare
    help: "Put the labelled results on their sentences, and draw more from the patterns"
    script:
      - python -m spacy_cgcn.workflow results-prepare
    outputs: ["corpus/results"]
    no_skip: true

  - name: results-train
    help: "Train cgcn_results, which links entities into wins, draws and placings"
    script:
      - python -m spacy_cgcn.workflow results-train --epochs ${vars.epochs} --seed ${vars.seed}
    deps: ["corpus/results"]
    outputs: ["training/results"]

  - name: results-evaluate
    help: "Score it on the held-out splits, from the sports pipeline's entities and the labelled ones"
    script:
      - python -m spacy_cgcn.workflow results-evaluate
    deps: ["corpus/results", "training/results"]
    outputs: ["metrics/results.json"]

  - name: results-bundle
    help: "Make the trained weights the built-in ones of cgcn_results"
    script:
      - python -m spacy_cgcn.workflow results-bundle
    deps: ["training/results"]

  - name: events-train
    help: "Learn the weights with which cgcn news builds event records, into the package"
    script:
      - python -m spacy_cgcn.workflow events-train
    no_skip: true

  - name: events-evaluate
    help: "Score event records on the labelled test articles"
    script:
      - python -m spacy_cgcn.workflow events-evaluate
    no_skip: true

  - name: experiments
    help: "Train the papers' variants that the results file lacks, and write the page of results"
    script:
      - >-
        python -m spacy_cgcn.workflow experiments --table "${vars.table}" --corpora "${vars.corpora}"
        --epochs ${vars.epochs} --results "${vars.results}" --gpu-id ${vars.gpu_id}
    no_skip: true

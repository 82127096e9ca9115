libcore_la_SOURCES += src/engine/stepper_ops.h
libcore_la_SOURCES += src/engine/fields.h
libcore_la_SOURCES += src/engine/augment.c src/engine/augment.h
libcore_la_SOURCES += src/engine/axes.c src/engine/axes.h
libcore_la_SOURCES += src/engine/batch.c src/engine/batch.h
libcore_la_SOURCES += src/engine/compute.c src/engine/compute.h
libcore_la_SOURCES += src/engine/core.h src/engine/fallback.c
libcore_la_SOURCES += src/engine/distribute.c src/engine/distribute.h
libcore_la_SOURCES += src/engine/follower.c src/engine/follower.h
libcore_la_SOURCES += src/engine/message.c src/engine/message.h
libcore_la_SOURCES += src/engine/pack.c src/engine/pack.h
libcore_la_SOURCES += src/engine/pack_network.c src/engine/pack_network.h
libcore_la_SOURCES += src/engine/build.h src/engine/step.h
libcore_la_SOURCES += src/engine/engine.c src/engine/engine.h
libcore_la_SOURCES += src/engine/judge.c src/engine/judge.h
libcore_la_SOURCES += src/engine/fit.h
libcore_la_SOURCES += src/engine/loss.c src/engine/loss.h
libcore_la_SOURCES += src/engine/optimiser.c src/engine/optimiser.h
libcore_la_SOURCES += src/engine/picture.c src/engine/picture.h
libcore_la_SOURCES += src/engine/readout.c src/engine/readout.h
libcore_la_SOURCES += src/engine/virtual_layer.c src/engine/virtual_layer.h
libcore_la_SOURCES += src/engine/tasks.c src/engine/tasks.h
libcore_la_SOURCES += src/engine/sampler.c src/engine/sampler.h
libcore_la_SOURCES += src/engine/scorer.c src/engine/scorer.h
libcore_la_SOURCES += src/engine/trace.c
libcore_la_SOURCES += src/engine/trainer.c src/engine/trainer.h
libcore_la_SOURCES += src/engine/whitening.c src/engine/whitening.h
libcore_la_SOURCES += src/engine/step_errors.c src/engine/step_errors.h
libcore_la_SOURCES += src/engine/stepper.c src/engine/stepper.h src/engine/terms.h
libcore_la_SOURCES += src/engine/card_images.c src/engine/card_images.h
libcore_la_SOURCES += src/engine/card_images_kernels.cl
libcore_la_SOURCES += src/engine/card_loss.c src/engine/card_loss.h
libcore_la_SOURCES += src/engine/card_loss_kernels.cl
libcore_la_SOURCES += src/engine/card_optimiser.c src/engine/card_optimiser.h
libcore_la_SOURCES += src/engine/card_optimiser_kernels.cl
libcore_la_SOURCES += src/engine/card_readout.c src/engine/card_readout.h
libcore_la_SOURCES += src/engine/card_readout_kernels.cl
libcore_la_SOURCES += src/engine/card_scorer.c src/engine/card_scorer.h
libcore_la_SOURCES += src/engine/card_scorer_kernels.cl
libcore_la_SOURCES += src/engine/card_stepper.c src/engine/card_stepper.h
libcore_la_SOURCES += src/engine/card_stepper_kernels.cl
libcore_la_SOURCES += src/engine/card_launch.h src/engine/card_terms.h
src/engine/card_images_kernels.lo src/engine/card_loss_kernels.lo \
    src/engine/card_optimiser_kernels.lo src/engine/card_readout_kernels.lo \
    src/engine/card_stepper_kernels.lo: src/engine/terms.h src/engine/card_terms.h
src/engine/card_loss_kernels.lo src/engine/card_readout_kernels.lo: src/engine/card_parts.cl
EXTRA_DIST += src/engine/card_parts.cl

check_PROGRAMS += tests/engine/test_gradients tests/engine/test_scoring tests/engine/test_passes
check_PROGRAMS += tests/engine/test_fidelity tests/engine/test_augment
ENGINE_STAND = tests/engine/stand.c tests/engine/stand.h
tests_engine_test_gradients_SOURCES = tests/engine/test_gradients.c $(ENGINE_STAND)
tests_engine_test_scoring_SOURCES = tests/engine/test_scoring.c $(ENGINE_STAND)
tests_engine_test_fidelity_SOURCES = tests/engine/test_fidelity.c $(ENGINE_STAND)
tests_engine_test_augment_SOURCES = tests/engine/test_augment.c $(ENGINE_STAND)
tests_engine_test_passes_SOURCES = tests/engine/test_passes.c $(ENGINE_STAND)

check_PROGRAMS += tests/engine/test_pack
check_SCRIPTS += tests/engine/ranks_tool$(EXEEXT)
EXTRA_PROGRAMS += tests/engine/ranks_tool
CLEANFILES += tests/engine/ranks_tool$(EXEEXT)
tests_engine_ranks_tool_LDADD = libcore.la
TESTS += tests/engine/ranks.sh tests/engine/ranks_recovery.sh
EXTRA_DIST += tests/engine/ranks.sh tests/engine/ranks_common.sh tests/engine/ranks_recovery.sh

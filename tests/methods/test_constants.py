from implicata.scalar import bilstm_steps, reader, training
from implicata.scales import alternatives, model
from implicata.scorers import ensemble, fit
from implicata.scorers.counts import two_way
from implicata.scorers.role_filler import training as role_filler
from implicata.stats import ceiling, correlation, formulas, resampling
from implicata.typicality import evaluation, responses


def test_the_constants_that_the_templates_spell_out_are_the_code_s():
    assert (correlation.SMALL, resampling.MIN_FRAMES, resampling._ENUMERATED) == (20, 6, 8)
    assert (ensemble.SHORTLIST, evaluation.CUTOFFS, responses.MIN_FREQUENCY) == (20, (1, 5, 10), 3)
    assert formulas.MOST_CORRELATED == 6
    assert (fit.ROLE_WEIGHT, two_way._NOUN_WEIGHT) == (0.5, 2)
    assert (reader.TEST_SHARE, ceiling._HALVINGS) == (0.3, 100)
    assert (bilstm_steps._STOPPING_SHARE, bilstm_steps._MIN_STOPPING) == (0.15, 5)
    assert (training._DECAY, training._DECAY_EPOCHS) == (0.8, 20)
    assert (model.PENALTY, alternatives.TOLERANCE, alternatives.DOUBT) == (10, 0.005, 0.0003)
    assert (role_filler.GROUP, role_filler._MATRIX_RATE, role_filler._FACTOR_RATE) == (256, 0.5, 5)

package oncall

import (
	"context"

	"dejavu/cmd/internal/config"
	"dejavu/replay"
	"dejavu/seed"
)

// A Backtest says how advice would have fared on one bank's history.
type Backtest struct {
	Bank string `json:"bank"`
	Demo bool   `json:"demo"`
	replay.Backtest
}

// BacktestDemo backtests the demo history. It needs no bank.
func BacktestDemo(ctx context.Context) (Backtest, error) {
	result, err := replay.Of(seed.History()).Backtest(ctx, nil)
	return Backtest{Bank: config.DemoBank, Demo: true, Backtest: result}, err
}

// Backtest backtests the bank's history, and does not hold the bank while it computes. Progress may be nil.
func (d *Desk) Backtest(ctx context.Context, progress func(done, total int)) (Backtest, error) {
	history, err := replay.Read(ctx, d.Store, replay.All)
	if err != nil {
		return Backtest{}, err
	}
	result, err := history.Backtest(ctx, progress)
	return Backtest{Bank: d.Bank(), Demo: d.Demo(), Backtest: result}, err
}
